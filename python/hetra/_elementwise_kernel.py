"""Element-wise kernels of your own."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from hetra import _core, _pickling

_HOST_DATA = frozenset({np.ndarray, list, tuple, range})


@functools.cache
def _uploader() -> Callable[[tuple[Any, ...], Any], Any]:
    """Return a function that copies host data to where some arguments are.

    This imports `hetra.numpy`, which most programs that use only the runtime do not need.
    """
    from hetra.numpy._base.arguments import convert
    from hetra.numpy._base.placement import beside

    return lambda arguments, data: beside(list(arguments), convert, data)


class ElementwiseKernel:
    """A function of arrays whose body, in C, computes one element of each output.

    It broadcasts its arguments, takes any strides, and runs on their device. On a GPU it fuses with
    the operations around it. The host needs an OpenCL driver for CPUs to build it. The parameters
    are those of CuPy's class of this name.

    Parameters
    ----------
    in_params
        The inputs, such as `"float32 x, T y"`. A type is the name of a data type, or a letter that
        the arguments decide. `"raw T table"` is a whole array, which the body indexes.
    out_params
        The outputs, in the same form.
    operation
        The body: statements in C, which read the inputs and assign to the outputs. `i` is the
        element's number in C order.
    name
        What errors and profiles call the kernel.
    preamble
        Functions, types, constants and macros that the body uses.
    fma
        Let the compiler round `a * b + c` once. That is faster, but the last bits may then differ
        between devices, and the kernel does not fuse with its neighbours.

    Raises
    ------
    ValueError
        If a list of parameters cannot be read.

    Examples
    --------
    >>> import hetra
    >>> import hetra.numpy as np
    >>> collatz = hetra.ElementwiseKernel(
    ...     "int64 n",
    ...     "int32 steps",
    ...     "for (steps = 0; n > 1; ++steps) n = n % 2 ? 3 * n + 1 : n / 2;",
    ... )
    >>> collatz(np.array([1, 6, 27])).tolist()
    [0, 8, 111]
    """

    __module__ = "hetra"

    def __init__(
        self,
        in_params: str,
        out_params: str,
        operation: str,
        name: str = "kernel",
        *,
        preamble: str = "",
        fma: bool = False,
    ) -> None:
        self._definition = (in_params, out_params, operation, name, preamble, fma)
        self._kernel = _core.ElementwiseKernel(*self._definition)
        self._upload = _uploader()

    @property
    def name(self) -> str:
        """What errors and profiles call the kernel."""
        return self._definition[3]

    @property
    def nin(self) -> int:
        """The number of inputs."""
        return self._kernel.nin

    @property
    def nout(self) -> int:
        """The number of outputs."""
        return self._kernel.nout

    def __call__(self, *args: Any, size: int | None = None) -> Any:
        """Run the kernel. The first call with new types, or on a new device, builds it.

        Parameters
        ----------
        *args
            An array or a number for each input, and then optionally an array for each output. The
            body sees what such an array held; a new output starts as zero. NumPy's arrays and lists
            are copied to the device, unless an argument is a `usm_ndarray`.
        size
            The number of elements, if only raw arrays and numbers are given.

        Returns
        -------
        array or tuple of arrays
            The outputs. New ones are `usm_ndarray` if an argument is, and else `hetra.numpy`'s.

        Raises
        ------
        hetra.program.SyclProgramCompilationError
            If the body has a mistake, whose line the message shows, or the host has no compiler.
        TypeError
            If there are too few or too many arguments, or one has a type that does not fit.
        ValueError
            If the shapes do not broadcast, or an output is read-only.
        hetra.utils.ExecutionPlacementError
            If the arrays are on different queues.

        Examples
        --------
        >>> import hetra
        >>> import hetra.numpy as np
        >>> add_square = hetra.ElementwiseKernel("T x", "T total", "total += x * x")
        >>> total = np.ones(3)
        >>> add_square(np.arange(3.0), total).tolist()
        [1.0, 2.0, 5.0]
        """
        if not _HOST_DATA.isdisjoint(map(type, args)):
            args = self._uploaded(args)
        return self._kernel.call(args, size)

    def _uploaded(self, args: tuple[Any, ...]) -> tuple[Any, ...]:
        if len(args) == self.nin + self.nout and _HOST_DATA & set(map(type, args[self.nin :])):
            raise TypeError(
                f"the outputs of the kernel '{self.name}' must be hetra's arrays; make them with "
                "hetra.numpy, or leave them out"
            )
        if _core.usm_ndarray in map(type, args):
            return args
        return tuple(self._upload(args, x) if type(x) in _HOST_DATA else x for x in args)

    def __reduce__(self) -> _pickling.Recipe:
        *texts, preamble, fma = self._definition
        options = {"preamble": preamble, "fma": fma}
        return _pickling.restore_elementwise_kernel, (_pickling.FORMAT, texts, options)

    def __repr__(self) -> str:
        inputs, outputs = self._definition[:2]
        return f"<hetra.ElementwiseKernel {self.name}({inputs}) -> ({outputs})>"
