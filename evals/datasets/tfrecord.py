"""Reads TFRecord files of `tf.train.Example` messages without TensorFlow."""

import struct
from collections.abc import Iterator
from typing import Any

Example = dict[str, list[Any]]
_BYTES, _FLOATS = 1, 2


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """The number that starts at `at`, and where it ends."""
    value = shift = 0
    while True:
        byte = data[at]
        value, shift, at = value | (byte & 0x7F) << shift, shift + 7, at + 1
        if byte < 0x80:
            return value, at


def _fields(message: bytes) -> Iterator[tuple[int, bytes]]:
    """Each field's number and content. All of an example's fields are length-delimited."""
    at = 0
    while at < len(message):
        tag, at = _varint(message, at)
        size, at = _varint(message, at)
        yield tag >> 3, message[at : at + size]
        at += size


def _values(feature: bytes) -> Iterator[str | float]:
    for kind, items in _fields(feature):
        for _, packed in _fields(items):
            if kind == _BYTES:
                yield packed.decode(errors="replace")
            elif kind == _FLOATS:
                yield from struct.unpack(f"<{len(packed) // 4}f", packed)
            else:
                at = 0
                while at < len(packed):
                    value, at = _varint(packed, at)
                    yield value


def read_examples(data: bytes) -> Iterator[Example]:
    """A record is an 8-byte length, a 4-byte checksum, the example and another checksum."""
    at = 0
    while at < len(data):
        (size,) = struct.unpack_from("<Q", data, at)
        features = dict(_fields(data[at + 12 : at + 12 + size]))[1]
        entries = (dict(_fields(entry)) for _, entry in _fields(features))
        yield {entry[1].decode(): list(_values(entry.get(2, b""))) for entry in entries}
        at += size + 16
