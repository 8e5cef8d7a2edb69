"""Read-only models, lists and dicts, for the warriors and maps that minds are shown."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any, NoReturn, Self, TypeVar

from vbattle_schemas.fields import Model

Key = TypeVar("Key")
Item = TypeVar("Item")


def _refuse(*_: Any, **__: Any) -> NoReturn:
    raise TypeError("warriors and maps are read-only: change a copy, such as list(…) or dict(…)")


class _ReadOnlyContainer:
    """The copying and pickling of a read-only list or dict, whose own `copy` gives a plain one."""

    __slots__ = ()

    def __reduce__(self: Any) -> Any:
        return type(self), (self.copy(),)

    def __copy__(self: Any) -> Any:
        return self.copy()

    def __deepcopy__(self: Any, memo: dict[int, Any]) -> Any:
        return deepcopy(self.copy(), memo)


class ReadOnlyList(_ReadOnlyContainer, list[Item]):
    """A list that refuses changes. It equals a plain list, and a copy of it is plain."""

    __slots__ = ()
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse
    append = clear = extend = insert = pop = remove = reverse = sort = _refuse


class ReadOnlyDict(_ReadOnlyContainer, dict[Key, Item]):
    """A dict that refuses changes. It equals a plain dict, and a copy of it is plain."""

    __slots__ = ()
    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse


class ReadOnlyModel(Model):
    """A model whose lists and dicts are read-only too."""

    def model_post_init(self, context: Any) -> None:
        fields = vars(self)
        for name, value in fields.items():
            fields[name] = _read_only(value)

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        copy = super().model_copy(update=update, deep=deep)
        copy.model_post_init(None)
        return copy

    def __setattr__(self, name: str, value: Any) -> None:
        _refuse()  # A frozen model would let a cached property be set.


def _read_only(value: Any) -> Any:
    if type(value) is dict:
        return ReadOnlyDict(zip(value, map(_read_only, value.values()), strict=True))
    if type(value) is list:
        has_lists = value and isinstance(value[0], list)
        return ReadOnlyList(map(_read_only, value) if has_lists else value)
    return value
