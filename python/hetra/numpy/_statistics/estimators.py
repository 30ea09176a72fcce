"""Where each method puts the quantile `q` among `n` sorted elements, counting from 0.

The formulas are those of Hyndman and Fan (1996), as NumPy documents them. They run where their
arguments are: on the host if the shape tells `n`, and on the device if NaN is counted out of it.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

Estimator: TypeAlias = Callable[[Any, Any], Any]


def _plotting_position(alpha: float, beta: float) -> Estimator:
    return lambda q, n: n * q + (alpha + q * (1 - alpha - beta)) - 1


def _halfway(position: Any) -> Any:
    return (np.floor(position) + np.ceil(position)) / 2


# These give whole positions, so the quantile is one of the elements.
SELECTING: dict[str, Estimator] = {
    "closest_observation": lambda q, n: np.rint(n * q) - 1,
    "higher": lambda q, n: np.ceil((n - 1) * q),
    "inverted_cdf": lambda q, n: np.ceil(n * q) - 1,
    "lower": lambda q, n: np.floor((n - 1) * q),
    "nearest": lambda q, n: np.rint((n - 1) * q),
}

ESTIMATORS: dict[str, Estimator] = SELECTING | {
    "averaged_inverted_cdf": lambda q, n: (np.floor(n * q) + np.ceil(n * q) - 1) / 2,
    "hazen": _plotting_position(1 / 2, 1 / 2),
    "interpolated_inverted_cdf": _plotting_position(0, 1),
    "linear": lambda q, n: (n - 1) * q,
    "median_unbiased": _plotting_position(1 / 3, 1 / 3),
    "midpoint": lambda q, n: _halfway((n - 1) * q),
    "normal_unbiased": _plotting_position(3 / 8, 3 / 8),
    "weibull": _plotting_position(0, 0),
}
