"""Special functions on any device, under the names and rules of `scipy.special`.

They take and give the arrays of `hetra.numpy`, and do not need SciPy.
"""

from typing import TYPE_CHECKING

from hetra.special import _elementwise, _softmax
from hetra.special._elementwise import *
from hetra.special._softmax import *

if not TYPE_CHECKING:
    __all__ = sorted([*_elementwise.__all__, *_softmax.__all__])
