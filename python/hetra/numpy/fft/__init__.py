"""Discrete Fourier transforms, as `numpy.fft` has them."""

import numpy as _numpy

from hetra.numpy.fft._frequencies import *
from hetra.numpy.fft._transforms import *

__all__ = list(_numpy.fft.__all__)
