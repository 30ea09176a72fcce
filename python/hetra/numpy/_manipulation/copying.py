"""`copyto`: assignment with a casting rule and a mask."""

from typing import Any

import numpy as np

from hetra.numpy._base.arguments import as_array, is_on_device
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.types import StaysInNumPy
from hetra.numpy._base.typing import ArrayLike
from hetra.numpy._manipulation.joining import check_cast
from hetra.numpy._ufuncs.ufunc import as_mask

__all__ = ["copyto"]


@implements(np.copyto, writes=True)
def copyto(
    dst: ArrayLike, src: ArrayLike, casting: Any = "same_kind", where: ArrayLike = True
) -> None:
    if not is_on_device(dst) or isinstance(dst, np.generic):
        raise StaysInNumPy
    target = as_array(dst)
    if type(src) in (int, float, complex):  # These may take the target's type, if they fit it.
        number = np.empty((), target.dtype)
        np.copyto(number, src, casting)
        source = as_array(number)
    else:
        source = as_array(src)
        check_cast(source.dtype, target.dtype, casting)
    if where is True:
        target[...] = source
        return
    mask = primitives.broadcast_to(as_mask(where), target.shape)
    target[...] = primitives.where(mask, as_array(source, target.dtype), target)
