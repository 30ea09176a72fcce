"""NumPy's random numbers, computed on a device.

A seed gives one stream on every device, to within rounding, but not the one that NumPy gives. With
HETRA_RANDOM=numpy, NumPy draws the numbers and they are copied to the device.
"""

from typing import Any

import numpy as _numpy

from hetra.numpy.random._generator import Generator as Generator
from hetra.numpy.random._generator import default_rng as default_rng
from hetra.numpy.random._legacy import RandomState as RandomState
from hetra.numpy.random._legacy import global_state as _state
from hetra.numpy.random._legacy import seed as seed

__all__ = list(_numpy.random.__all__)

beta = _state.beta
binomial = _state.binomial
bytes = _state.bytes
chisquare = _state.chisquare
choice = _state.choice
dirichlet = _state.dirichlet
exponential = _state.exponential
f = _state.f
gamma = _state.gamma
geometric = _state.geometric
get_state = _state.get_state
gumbel = _state.gumbel
hypergeometric = _state.hypergeometric
laplace = _state.laplace
logistic = _state.logistic
lognormal = _state.lognormal
logseries = _state.logseries
multinomial = _state.multinomial
multivariate_normal = _state.multivariate_normal
negative_binomial = _state.negative_binomial
noncentral_chisquare = _state.noncentral_chisquare
noncentral_f = _state.noncentral_f
normal = _state.normal
pareto = _state.pareto
permutation = _state.permutation
poisson = _state.poisson
power = _state.power
rand = _state.rand
randint = _state.randint
randn = _state.randn
random = _state.random
random_integers = _state.random_integers
ranf = sample = random_sample = _state.random_sample
rayleigh = _state.rayleigh
set_state = _state.set_state
shuffle = _state.shuffle
standard_cauchy = _state.standard_cauchy
standard_exponential = _state.standard_exponential
standard_gamma = _state.standard_gamma
standard_normal = _state.standard_normal
standard_t = _state.standard_t
triangular = _state.triangular
uniform = _state.uniform
vonmises = _state.vonmises
wald = _state.wald
weibull = _state.weibull
zipf = _state.zipf


def __getattr__(name: str) -> Any:
    """The bit generators and SeedSequence are NumPy's."""
    if name.startswith("_") or not hasattr(_numpy.random, name):
        raise AttributeError(f"module 'hetra.numpy.random' has no attribute {name!r}")
    return getattr(_numpy.random, name)


def __dir__() -> list[str]:
    return list(__all__)
