"""The part that is written in C++. `native.pyi` describes it."""

from hetra._core.ndarrays import *
