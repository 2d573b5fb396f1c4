"""`functools.cached_property` without the lock that makes it slow before Python 3.12."""

from collections.abc import Callable
from typing import Any


class lazy[T]:
    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self._name = compute.__name__

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        value = self._compute(instance)
        # Touching `__dict__` would make Python build one, and slow every other attribute.
        setattr(instance, self._name, value)
        return value
