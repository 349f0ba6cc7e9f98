"""Records as they are stored: JSON in a zstd frame."""

import re
import threading
from typing import Any, TypeVar

import msgspec
import zstandard

T = TypeVar("T")

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_encoder = msgspec.json.Encoder()


class _Zstd(threading.local):
    """zstd contexts are costly to make and unsafe to share."""

    def __init__(self) -> None:
        self.compressor = zstandard.ZstdCompressor(level=3, write_checksum=True)
        self.decompress = zstandard.ZstdDecompressor().decompress


_zstd = _Zstd()


def encode(value: Any) -> bytes:
    """Valid JSON for any record: NaN becomes null, and a lone surrogate the replacement character."""
    try:
        return _encoder.encode(value)
    except UnicodeEncodeError:
        return _encoder.encode(_without_surrogates(value))


def _without_surrogates(value: Any) -> Any:
    if isinstance(value, str):
        return _LONE_SURROGATE.sub("\ufffd", value)
    if isinstance(value, msgspec.Struct):
        return type(value)(**_without_surrogates(msgspec.structs.asdict(value)))
    if isinstance(value, dict):
        return {_without_surrogates(key): _without_surrogates(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_without_surrogates(inner) for inner in value]
    return value


def compress(json: bytes) -> bytes:
    return _zstd.compressor.compress(json)


def compress_each(jsons: list[bytes]) -> list[bytes]:
    """One call that gives up the GIL once, so another thread runs undisturbed meanwhile."""
    if not jsons:
        return []
    frames = _zstd.compressor.multi_compress_to_buffer(list(jsons))
    return [frames[index].tobytes() for index in range(len(jsons))]


def decompress(packed: bytes | memoryview) -> bytes:
    return _zstd.decompress(packed)


def pack(value: Any) -> bytes:
    return compress(encode(value))


def unpack(packed: bytes | memoryview, kind: type[T]) -> T:
    return msgspec.json.decode(decompress(packed), type=kind)
