"""The part that is written in C++. `_native.pyi` describes it."""

from hetra._core.ndarrays import *
