"""The functions of `hetra.tensor`, giving ndarrays: `primitives.sort(x, axis=0)`.

They keep their own strict rules, so convert and check the arguments first. A result with no axes
stays an array. Results have the class of the first argument, and are its views where they can be.
"""

from types import ModuleType
from typing import Any

import hetra.tensor
from hetra.numpy._base.native import adopted


class _Primitives:
    def __init__(self, module: ModuleType) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._module, name)

        def primitive(first: Any, /, *args: Any, **kwargs: Any) -> Any:
            return adopted(found(first, *args, **kwargs), first)

        setattr(self, name, _Primitives(found) if isinstance(found, ModuleType) else primitive)
        return getattr(self, name)


primitives = _Primitives(hetra.tensor)
