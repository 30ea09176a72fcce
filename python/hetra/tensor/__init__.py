"""Arrays whose operations run where their data is."""

from math import e as e
from math import inf as inf
from math import nan as nan
from math import pi as pi

from numpy import dtype as dtype

from hetra._core import Device as Device
from hetra._core import usm_ndarray as usm_ndarray
from hetra._core.elementwise import *
from hetra.tensor._creation import *
from hetra.tensor._data_types import *
from hetra.tensor._manipulation import *
from hetra.tensor._numpy import *
from hetra.tensor._searching import *
from hetra.tensor._statistics import *

newaxis = None
