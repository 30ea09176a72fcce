"""The distributions of vectors. Each function takes the arguments of NumPy's method."""

import math
import operator
from typing import Any

import numpy as np

import hetra.numpy as hnp
from hetra.numpy._base.arguments import as_array
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.typing import ArrayLike, Result
from hetra.numpy.random._discrete import LARGEST_URN, binomial, hypergeometric
from hetra.numpy.random._distribution import as_parameter, is_not_negative
from hetra.numpy.random._draw import Draw, Sampler, Values
from hetra.numpy.random._gamma import SMALLEST_SHAPE, log_of_gamma, standard_gamma
from hetra.numpy.random._stream import FEW, Stream, require, require_many, shape_of

# How far above 1 NumPy lets the probabilities of a multinomial distribution sum.
_SUM_TOLERANCE = 1e-12


def _shape_of_vectors(size: Any, vector: Any) -> tuple[int, ...]:
    require(vector.ndim == 1)
    shape = (*shape_of(size), len(vector))
    require_many(shape)
    return shape


def dirichlet(stream: Stream, alpha: ArrayLike, size: Any) -> Result:
    alpha = as_parameter(alpha, np.float64)
    shape = _shape_of_vectors(size, alpha)
    alpha = as_array(alpha)
    require(is_not_negative(alpha).all() & (alpha.max() > SMALLEST_SHAPE))
    if alpha.max() >= 1:
        weights = standard_gamma(stream.draw(shape), alpha)
    else:  # A whole vector of gamma numbers may underflow.
        logs = log_of_gamma(stream.draw(shape), alpha)
        weights = hnp.exp(logs - logs.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


def _square_root(cov: Values, tol: float) -> Values:
    """Return the symmetric root: unlike the eigenvectors, it is the same on every device."""
    values, vectors = primitives.linalg.eigh(cov)
    root = vectors * hnp.sqrt(hnp.maximum(values, 0)) @ vectors.T
    rounding = len(cov) * 8 * np.finfo(cov.dtype).eps * abs(cov).max()
    require(abs(root @ root - cov) <= tol + rounding)
    return root


def multivariate_normal(
    stream: Stream,
    mean: ArrayLike,
    cov: ArrayLike,
    size: Any,
    check_valid: str,
    tol: float,
    method: str = "svd",
) -> Result:
    mean, cov = as_parameter(mean, np.float64), as_parameter(cov, np.float64)
    require(mean.ndim == 1 and cov.shape == 2 * mean.shape)
    shape = (*shape_of(size), len(mean))
    require(max(math.prod(shape), cov.size) > FEW)
    require(check_valid in ("warn", "raise", "ignore") and method in ("svd", "eigh", "cholesky"))
    mean, cov = as_array(mean), as_array(cov)
    require(hnp.isfinite(cov))
    factor = hnp.linalg.cholesky(cov).T if method == "cholesky" else _square_root(cov, tol)
    return mean + (stream.draw(shape).normal().reshape(-1, len(mean)) @ factor).reshape(shape)


def _share_out(draw: Draw, total: Values, weights: Values, split: Sampler) -> Values:
    """Share `total` among the last axis of `weights`, halving that axis in each round.

    `split(draw, first, second, count)` draws how many of `count` go to the first of two weights.
    """
    length = weights.shape[-1]
    if length == 1:
        return hnp.full((*draw.shape, 1), total[..., None])
    # The first half of the weights is paired with the second. An odd one in the middle waits.
    pairs = length // 2
    first, second = weights[..., :pairs], weights[..., -pairs:]
    merged = hnp.concatenate([first + second, weights[..., pairs:-pairs]], -1)
    counts = _share_out(draw, total, merged, split)
    shared = counts[..., :pairs]
    to_first = split(draw.resized(*draw.shape, pairs), first, second, shared)
    return hnp.concatenate([to_first, counts[..., pairs:], shared - to_first], -1)


def _split_trials(draw: Draw, first: Values, second: Values, count: Values) -> Values:
    return binomial(draw, count, hnp.where(first > 0, first / (first + second), 0))


def multinomial(stream: Stream, n: ArrayLike, pvals: ArrayLike, size: Any) -> Result:
    n, pvals = as_parameter(n, np.int64), as_parameter(pvals, np.float64)
    require(pvals.ndim > 0)
    require(isinstance(stream.host, np.random.Generator) or (n.ndim, pvals.ndim) == (0, 1))
    shape = shape_of(size, n.shape, pvals.shape[:-1])
    require_many((*shape, pvals.shape[-1]))
    n, pvals = as_array(n), as_array(pvals)
    # The last outcome takes whatever probability the others leave.
    rest = 1 - pvals[..., :-1].sum(-1, keepdims=True)
    require((n >= 0).all() & ((pvals >= 0) & (pvals <= 1) & (rest >= -_SUM_TOLERANCE)).all())
    weights = hnp.concatenate([pvals[..., :-1], hnp.maximum(rest, 0)], -1)
    return _share_out(stream.draw(shape), n, weights, _split_trials)


def multivariate_hypergeometric(
    stream: Stream, colors: ArrayLike, nsample: Any, size: Any, method: str
) -> Result:
    require(method in ("marginals", "count") and hasattr(nsample, "__index__"))
    colors = as_array(colors)
    require(colors.dtype.kind in "iu")
    shape = _shape_of_vectors(size, colors)
    nsample, total = operator.index(nsample), colors.sum(dtype=np.float64)
    require((colors >= 0).all() & (total <= LARGEST_URN) & (total >= nsample) & (nsample >= 0))
    draw = stream.draw(shape[:-1])
    return _share_out(draw, as_array(nsample), colors.astype(np.int64), hypergeometric)
