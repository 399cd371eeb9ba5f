"""The bytes of a saved game: a header, a JSON document, and the arrays that it describes."""

from __future__ import annotations

import json
import math
import zlib
from struct import Struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.params import PlacedError
from motes.saves._document import ArrayBytes, JsonObject

FORMAT = 1
MAX_BYTES = 2**31
MAX_DOCUMENT_BYTES = 2**26

_SIGNATURE = b"\x89motes\r\n"  # as in PNG: handling it as text spoils it at once
_HEADER = Struct("<8sIIQI")  # signature, format, the document's length, the arrays', their CRC-32


def pack_document(document: dict[str, Any]) -> bytes:
    """A document may hold arrays at any depth."""
    arrays: list[NDArray[np.uint8]] = []
    length = 0

    def describe(array: Any) -> dict[str, Any]:
        nonlocal length
        description = {"array": array.dtype.name, "shape": array.shape, "at": length}
        stored = np.ascontiguousarray(array, array.dtype.newbyteorder("<"))
        arrays.append(stored.reshape(-1).view(np.uint8))
        length += stored.nbytes
        return description

    text = json.dumps(document, default=describe, allow_nan=False, separators=(",", ":")).encode()
    _check_lengths(len(text), length, "this world is too large to save")
    checksum = zlib.crc32(text)
    for array in arrays:
        checksum = zlib.crc32(array.data, checksum)
    header = _HEADER.pack(_SIGNATURE, FORMAT, len(text), length, checksum)
    return b"".join([header, text, *(array.data for array in arrays)])


def unpack_document(data: bytes) -> JsonObject:
    if not isinstance(data, bytes | bytearray | memoryview):
        raise TypeError(
            f"from_bytes takes the bytes that to_bytes returned, not {type(data).__name__}"
        )
    view = memoryview(data).cast("B")
    if not _SIGNATURE.startswith(view[: len(_SIGNATURE)].tobytes()):
        raise ValueError("this is not a saved game of motes; was it written or read as text?")
    if len(view) < _HEADER.size:
        raise ValueError(f"the saved game is cut short: it has only {len(view)} bytes")
    _, version, text_length, arrays_length, checksum = _HEADER.unpack_from(view)
    if version > FORMAT:
        raise ValueError(
            f"the game was saved in format {version}, which is newer than this version of motes "
            f"can read (format {FORMAT}); upgrade motes"
        )
    _check_lengths(text_length, arrays_length, "the saved game is damaged or too large")
    length, body = _HEADER.size + text_length + arrays_length, view[_HEADER.size :]
    if len(view) != length:
        trouble = "cut short" if len(view) < length else "followed by other data"
        raise ValueError(
            f"the saved game is {trouble}: there are {len(view):,} bytes, not {length:,}"
        )
    if version < 1 or zlib.crc32(body) != checksum:
        raise ValueError("the saved game is damaged: its checksum is wrong")
    try:
        document = json.loads(str(body[:text_length], "utf-8"))
    except (ValueError, RecursionError) as error:
        raise PlacedError(f"its document is not valid JSON: {error}") from None
    return JsonObject(document, (), ArrayBytes(body[text_length:]))


def _check_lengths(text: int, arrays: int, trouble: str) -> None:
    for length, limit, what in (
        (text, MAX_DOCUMENT_BYTES, "document"),
        (arrays, MAX_BYTES, "arrays"),
    ):
        if length > limit:
            raise ValueError(
                f"{trouble}: {math.ceil(length / 2**20):,} MiB of {what}, "
                f"where the limit is {limit >> 20:,}"
            )
