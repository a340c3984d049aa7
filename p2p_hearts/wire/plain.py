"""Frozen dataclasses as plain JSON values and back, for what a machine stores for itself alone.

Nothing is checked or limited here. What comes from another machine goes through `codec`.
"""

import dataclasses
import functools
import types
import typing
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


def to_plain(value: Any) -> Any:
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, tuple | frozenset):
        return [to_plain(item) for item in value]
    if dataclasses.is_dataclass(value):
        return [to_plain(getattr(value, field.name)) for field in dataclasses.fields(value)]
    return value


def from_plain(shape: type[T], plain: Any) -> T:
    """Read a value of that shape from plain data.

    Raises `ValueError` or `TypeError` if the value is not laid out as `shape` is.
    """
    return typing.cast(T, _reader(typing.cast(Any, shape))(plain))


@functools.cache
def _reader(shape: Any) -> Callable[[Any], Any]:
    origin, parts = typing.get_origin(shape), typing.get_args(shape)
    if origin in (tuple, frozenset):
        item = _reader(parts[0])
        return lambda plain: origin(map(item, plain))
    if origin in (typing.Union, types.UnionType):
        present = _reader(parts[0])
        return lambda plain: None if plain is None else present(plain)
    if isinstance(shape, type) and dataclasses.is_dataclass(shape):
        readers = [_reader(hint) for hint in typing.get_type_hints(shape).values()]
        return lambda plain: shape(*[read(p) for read, p in zip(readers, plain, strict=True)])
    return bytes.fromhex if shape is bytes else typing.cast(Callable[[Any], Any], shape)
