"""Strict msgpack for frozen dataclasses: a value's annotations are its format and its limits.

A dataclass travels as an array of its fields, in order. A union of dataclasses travels as
`[position in the union, value]`, and `X | None` as nil or X. There are no maps and no floats.

A record can grow without changing its old bytes: a field marked `ADDED` is left off the end of the
array while it has its default.
"""

import dataclasses
import enum
import functools
import types
import typing
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import msgpack

from p2p_hearts.wire.text import MAX_NAME_CHARS, clean

T = TypeVar("T")
_Reader = Callable[[Any], Any]
MAX_MESSAGE_BYTES = 192 * 1024  # between machines
_MAX_ARRAY_ITEMS = 1024
ADDED = {"added": True}  # for `dataclasses.field(default=..., metadata=ADDED)`


class Malformed(ValueError):
    """Bytes that are not what they must be."""


@dataclasses.dataclass(frozen=True)
class Limit:
    """Bounds on an integer, or on the length of bytes, text or a tuple."""

    most: int
    least: int = 0


Bytes32 = Annotated[bytes, Limit(32, 32)]
Bytes64 = Annotated[bytes, Limit(64, 64)]
Count = Annotated[int, Limit(2**32 - 1)]
Name = Annotated[str, Limit(MAX_NAME_CHARS, 1)]
RuleWords = Annotated[tuple[Annotated[str, Limit(32, 1)], ...], Limit(24)]


def is_newer_format(data: bytes, header: bytes) -> bool:
    """Whether a file is of the kind that `header` begins, but of a later format.

    A header is the kind's magic words, and then two bytes of version.
    """
    return data.startswith(header[:-2]) and data[: len(header)] > header


def encode(value: object, among: object = None) -> bytes:
    """Write a record as bytes.

    `among` is the union that the reader will expect, if it expects one.
    """
    plain = _flatten(value)
    if among is not None:
        plain = [typing.get_args(among).index(type(value)), plain]
    return bytes(msgpack.packb(plain))


def decode(shape: type[T], data: bytes, max_bytes: int, *, verbatim: bool = False) -> T:
    """Read a record of that shape, or raise `Malformed`.

    Text is cleaned, so that it is safe to show, unless it is asked for `verbatim`.
    """
    return typing.cast(T, decode_any(shape, data, max_bytes, verbatim=verbatim))


def decode_any(shape: Any, data: bytes, max_bytes: int, *, verbatim: bool = False) -> Any:
    """`decode` for a union, which a type checker cannot follow."""
    if len(data) > max_bytes:
        raise Malformed(f"{len(data)} bytes, where at most {max_bytes} are allowed")
    try:
        plain = msgpack.unpackb(
            data,
            use_list=False,
            strict_map_key=True,
            max_array_len=_MAX_ARRAY_ITEMS,
            max_map_len=0,
            max_ext_len=0,
            ext_hook=_refuse_extension,
        )
        shortest = msgpack.packb(plain)
    except (ValueError, RecursionError, msgpack.UnpackException) as error:
        raise Malformed("not msgpack") from error
    if shortest != data:
        raise Malformed("not in msgpack's shortest form")
    return _reader(shape, verbatim)(plain)


def _refuse_extension(code: int, data: bytes) -> None:
    raise Malformed("an extension type")


def _flatten(value: Any) -> Any:
    if value is None or type(value) in (bytes, int, bool, str):
        return value
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, tuple):
        return [_flatten(item) for item in value]
    return [_flatten(getattr(value, field.name)) for field in _fields_to_write(value)]


def _fields_to_write(record: Any) -> list[dataclasses.Field[Any]]:
    fields = list(record.__dataclass_fields__.values())
    while fields and fields[-1].metadata == ADDED:
        if getattr(record, fields[-1].name) != fields[-1].default:
            break
        fields.pop()
    return fields


def _exactly(kind: type[T], value: Any, limit: Limit | None = None) -> T:
    if type(value) is not kind:
        raise Malformed(f"expected {kind.__name__}")
    if limit is not None:
        size = value if isinstance(value, int) else len(typing.cast(bytes, value))
        if not limit.least <= size <= limit.most:
            raise Malformed(f"{size} is outside {limit.least}..{limit.most}")
    return value


@functools.cache
def _reader(shape: Any, verbatim: bool) -> _Reader:
    origin, parts = typing.get_origin(shape), typing.get_args(shape)
    if origin is Annotated:
        return _limited_reader(parts[0], parts[1], verbatim)
    if origin in (typing.Union, types.UnionType):
        return _union_reader(parts, verbatim)
    if shape is bool:
        return functools.partial(_exactly, bool)
    if isinstance(shape, enum.EnumType):
        return functools.partial(_read_member, shape)
    if isinstance(shape, type) and dataclasses.is_dataclass(shape):
        return _dataclass_reader(shape, verbatim)
    raise TypeError(f"{shape} has no stated limit")


def _limited_reader(shape: Any, limit: Limit, verbatim: bool) -> _Reader:
    if typing.get_origin(shape) is tuple:
        read_item = _reader(typing.get_args(shape)[0], verbatim)
        return lambda value: tuple(map(read_item, _exactly(tuple, value, limit)))
    if shape is str and not verbatim:
        return lambda value: _exactly(str, clean(_exactly(str, value, limit), limit.most), limit)
    return lambda value: _exactly(shape, value, limit)


def _union_reader(parts: tuple[Any, ...], verbatim: bool) -> _Reader:
    if types.NoneType in parts:
        (present,) = (_reader(part, verbatim) for part in parts if part is not types.NoneType)
        return lambda value: None if value is None else present(value)
    readers = [_reader(part, verbatim) for part in parts]

    def read(value: Any) -> Any:
        tag, content = _exactly(tuple, value, Limit(2, 2))
        return readers[_exactly(int, tag, Limit(len(readers) - 1))](content)

    return read


def _read_member(shape: Any, value: Any) -> Any:
    for member in shape:
        if type(value) is type(member.value) and value == member.value:
            return member
    raise Malformed(f"not a {shape.__name__}")


def _dataclass_reader(shape: Any, verbatim: bool) -> _Reader:
    hints, fields = typing.get_type_hints(shape, include_extras=True), dataclasses.fields(shape)
    readers = [_reader(hints[field.name], verbatim) for field in fields]
    size = Limit(len(fields), sum(field.metadata != ADDED for field in fields))

    def read(value: Any) -> Any:
        items = _exactly(tuple, value, size)
        record = shape(*(reader(item) for reader, item in zip(readers, items, strict=False)))
        if len(items) > size.least and len(items) != len(_fields_to_write(record)):
            raise Malformed("a record ends with a field that should be left out")
        return record

    return read
