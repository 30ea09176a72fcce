"""Random bits on a device, and how samplers work on whole arrays of them."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

import hetra.numpy as hnp
from hetra import _core
from hetra.numpy._base import native
from hetra.numpy._base.arguments import as_array, is_on_device
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.typing import DType

# An array on the device, or NumPy's scalar where one number serves all elements.
Values: TypeAlias = Any
# Takes a Draw, and parameters that broadcast to its shape.
Sampler: TypeAlias = Callable[..., Values]

# A small round of rejection sampling costs the same as one of this many candidates.
_CHEAP_ROUND = 4096
_MOST_TRIES = 16
# The least rate of the commonest sampler, that of gamma numbers.
_USUAL_ACCEPTANCE = 0.95
# One word serves a range this long, in place of two: it is fair to each value within 2 ** -40.
_SHORT_RANGE = 2**24
# Up to this length, a key has room for a position and 44 random bits, so ties are negligible.
_SHORT_PERMUTATION = 2**20


def select(condition: Values, if_true: Values, if_false: Values) -> Values:
    """Like `where`, but a condition that is one number on the host costs no work."""
    if is_on_device(condition):
        return hnp.where(condition, if_true, if_false)
    return if_true if condition else if_false


def everywhere(condition: Values) -> bool:
    """Return whether `condition` holds for all elements."""
    return bool(condition.all() if is_on_device(condition) else condition)


def positions_of(mask: Values) -> Values:
    """Return the flat indices at which `mask` holds."""
    return primitives.nonzero(mask.reshape(-1))[0]


class Draw(NamedTuple):
    """A source of random arrays of one shape. Each array that it gives has bits of its own."""

    bits: _core.Generator
    shape: tuple[int, ...]
    dtype: DType

    def resized(self, *shape: int) -> "Draw":
        """Return a source of another shape."""
        return Draw(self.bits, shape, self.dtype)

    def fraction(self) -> Values:
        """Return uniform numbers from 0 up to but not including 1."""
        return native.adopted(_core.random(self.bits, self.shape, self.dtype), None)

    def between(self, low: Values, high: Values) -> Values:
        """Return `low + (high - low) * fraction()`."""
        return native.adopted(_core.uniform(self.bits, low, high, self.shape, self.dtype), None)

    def uniform(self) -> Values:
        """Return uniform numbers that are neither 0 nor 1, so that logarithms are finite."""
        # This offset lifts 0, and is rounded away near 1.
        return self.between(float(np.finfo(self.dtype).eps) / 8, 1.0)

    def normal(self, mean: Values = 0.0, deviation: Values = 1.0) -> Values:
        """Return normal numbers."""
        numbers = _core.normal(self.bits, mean, deviation, self.shape, self.dtype)
        return native.adopted(numbers, None)

    def exponential(self) -> Values:
        """Return exponential numbers with mean 1."""
        return -hnp.log(self.uniform())

    def integers(self, low: int, last: int, dtype: Any = np.int64) -> Values:
        """Return integers from `low` to `last`, both included."""
        count = last - low + 1
        if count <= _SHORT_RANGE and math.prod(self.shape) > _CHEAP_ROUND:
            values = native.apply("multiply_high", self.words(), count)
            return as_array(values + low % 2**64 if low else values, dtype)
        return native.adopted(_core.integers(self.bits, low, last, self.shape, dtype), None)

    def words(self) -> Values:
        """Return 64 bits for each element. No two elements are equal."""
        return self.integers(0, 2**64 - 1, np.uint64)

    def permutation(self, count: int) -> Values:
        """Return the integers below `count`, shuffled."""
        if count <= _SHORT_PERMUTATION:
            # Sorting keys that end in their own positions is quicker than an indirect sort.
            bits = (count - 1).bit_length()
            keys = self.resized(count).words() << bits | hnp.arange(count, dtype=np.uint64)
            return as_array(primitives.sort(keys) & (1 << bits) - 1, np.int64)
        return native.adopted(_core.permutation(self.bits, count), None)

    def at(self, positions: Values, *parameters: Values) -> list[Values]:
        """Return the parameters of the elements at these flat indices."""
        return [
            primitives.take(primitives.broadcast_to(x, self.shape).reshape(-1), positions)
            if is_on_device(x)
            else x
            for x in parameters
        ]

    def either(
        self, condition: Values, if_true: Sampler, if_false: Sampler, *parameters: Values
    ) -> Values:
        """Draw each element with one of two samplers, which sees only its own parameters."""
        if not is_on_device(condition):
            return (if_true if condition else if_false)(self, *parameters)
        holds = int(primitives.count_nonzero(condition))
        if holds in (0, condition.size):
            return self.either(bool(holds), if_true, if_false, *parameters)
        condition = primitives.broadcast_to(condition, self.shape)
        first, second = positions_of(condition), positions_of(~condition)
        part = if_true(self.resized(first.size), *self.at(first, *parameters))
        values = hnp.empty(condition.size, part.dtype)
        values[first] = part
        values[second] = if_false(self.resized(second.size), *self.at(second, *parameters))
        return values.reshape(self.shape)

    def _first_accepted(self, propose: Sampler, *parameters: Values) -> Values:
        """Where all elements have one distribution, any accepted candidate serves any of them.

        A round draws enough spares that it is most likely the last.
        """
        parts = []
        missing, rate = math.prod(self.shape), _USUAL_ACCEPTANCE
        while missing:
            count = int((missing + 4 * math.sqrt(missing)) / rate)
            candidates, accepted = propose(self.resized(count), *parameters)
            kept = candidates[accepted]
            parts.append(kept[:missing])
            missing -= parts[-1].size
            rate = max(kept.size / count, 1 / _MOST_TRIES)
        return (parts[0].copy() if len(parts) == 1 else hnp.concatenate(parts)).reshape(self.shape)

    def until_accepted(self, propose: Sampler, *parameters: Values) -> Values:
        """Sample by rejection. `propose` returns candidates, and whether each is accepted.

        Only the rejected elements are drawn again. Once they are few, each gets several candidates
        in a round and keeps the first that is accepted, which ends the rounds sooner.
        """
        if not any(map(is_on_device, parameters)):
            return self._first_accepted(propose, *parameters)
        candidates, accepted = propose(self, *parameters)
        values, pending = candidates.reshape(-1), positions_of(~accepted)
        while pending.size:
            tries = min(max(_CHEAP_ROUND // pending.size, 1), _MOST_TRIES)
            again = self.resized(tries, pending.size)
            candidates, accepted = propose(again, *self.at(pending, *parameters))
            if tries > 1:
                first = primitives.argmax(accepted, axis=0, keepdims=True)
                candidates = primitives.take_along_axis(candidates, first, axis=0)
                accepted = accepted.any(0)
            values[pending] = candidates.reshape(-1)
            pending = primitives.take(pending, positions_of(~accepted))
        return values.reshape(self.shape)
