"""Takes a result out of its wrappings: a repr around an MCP reply around JSON around more JSON."""

import re
from dataclasses import dataclass, field
from typing import Any

from benchmarks.readable.json_text import decode_json
from benchmarks.readable.python_text import decode_python
from benchmarks.readable.values import CUT, MAX_DEPTH, Unreadable, Verbatim, indented

_MAX_WRAPPINGS = 6
_JSON_START = re.compile(r"\s*+[\[{]")
_PYTHON_START = re.compile(r"\s*+(?:[\[{]|\(['\"]|meta=(?:None|\{)|content=\[|[A-Z]\w*+\([a-z_]\w*+=)")
_DATA_URL = re.compile(r"data:([\w.+-]++/[\w.+-]++);base64,([A-Za-z0-9+/=]{64,}+)")
_YAML_QUOTED = re.compile(r'^( *+(?:- )?)([\w-]++): "((?:[^"\\]++|\\.)*+)"$', re.MULTILINE | re.DOTALL)
_YAML_FOLD = re.compile(r"\\\n *+(?:\\(?= ))?")
_YAML_ESCAPE = re.compile(r'\\([n"\\])')
_REPLY_FIELDS = {"meta", "_meta", "content", "structuredContent", "isError"}
_TEXT_FIELDS = {"type", "text", "annotations", "meta", "_meta"}
_MEDIA_TYPES = ("image", "audio", "image_url", "input_audio", "document")


@dataclass(frozen=True, slots=True)
class Text:
    text: str


@dataclass(frozen=True, slots=True)
class Data:
    value: Any
    """Dicts, lists, strings, booleans and None. Numbers are `Verbatim` strings, so show it with `indented`."""

    @property
    def text(self) -> str:
        return indented(self.value)


@dataclass(frozen=True, slots=True)
class Attachment:
    description: str


@dataclass(slots=True)
class Readable:
    blocks: list[Text | Data | Attachment] = field(default_factory=list)
    cut_off: bool = False
    """The recorded text stops before the result did; its last value ends in "…"."""
    is_error: bool = False
    """An MCP reply, at any level of wrapping, says `isError`."""


def readable(text: str) -> Readable:
    result = Readable()
    _add_text(result, text, 0)
    return result


def _add_text(result: Readable, text: str, wrappings: int) -> None:
    if wrappings < _MAX_WRAPPINGS:
        inner = Readable(cut_off=result.cut_off)
        try:
            value, cut_off = _decode(text.removesuffix(CUT) if result.cut_off else text)
            inner.cut_off |= cut_off
            _add_value(inner, value, wrappings + 1)
        except Unreadable:
            pass
        else:
            result.blocks += inner.blocks
            result.cut_off = inner.cut_off
            result.is_error |= inner.is_error
            return
    if text:
        result.blocks.append(Text(_YAML_QUOTED.sub(_unquoted, _without_blobs(text))))


def _unquoted(match: re.Match[str]) -> str:
    """YAML writes text that has line breaks as a quoted string full of backslashes."""
    margin, key, quoted = match.groups()
    if "\\\n" not in quoted:
        return match[0]
    text = _YAML_ESCAPE.sub(lambda escape: escape[1].replace("n", "\n"), _YAML_FOLD.sub("", quoted))
    inner = "\n" + " " * (len(margin) + 2)
    return f"{margin}{key}:{inner}{text.strip().replace(chr(10), inner)}"


def _decode(text: str) -> tuple[Any, bool]:
    if _JSON_START.match(text):
        try:
            return decode_json(text)
        except Unreadable:
            pass
    if not _PYTHON_START.match(text):
        raise Unreadable
    value, cut_off = decode_python(text)
    if cut_off and "'" not in text and "=" not in text:  # "[INFO" is prose, not a list that was cut off
        raise Unreadable
    return value, cut_off


def _add_value(result: Readable, value: Any, wrappings: int) -> None:
    if _is_reply(value, result.cut_off):
        result.is_error |= value.get("isError") is True
        _add_content(result, value["content"], wrappings)
        if (structured := value.get("structuredContent")) and not isinstance(structured, Verbatim):
            block = Data(_opened(structured, 0, result.cut_off))
            if block not in result.blocks:
                result.blocks.append(block)
        if meta := value.get("meta") or value.get("_meta"):
            result.blocks.append(Data({"meta": _opened(meta, 0, result.cut_off)}))
    elif isinstance(value, list) and value and _is_content(value[0]):
        _add_content(result, value, wrappings)
    elif _is_content(value):
        _add_content(result, [value], wrappings)
    else:
        result.blocks.append(Data(_opened(value, 0, result.cut_off)))


def _is_reply(value: Any, cut_off: bool) -> bool:
    if not isinstance(value, dict) or not isinstance(content := value.get("content"), list):
        return False
    return _has_only(value, _REPLY_FIELDS, cut_off) and (len(value) > 1 or (bool(content) and _is_content(content[0])))


def _has_only(value: dict[str, Any], names: set[str], cut_off: bool) -> bool:
    """Unwrapping must lose nothing, so an object with fields of its own stays data."""
    return all(key in names or (cut_off and item == CUT) for key, item in value.items())


def _is_content(value: Any) -> bool:
    return isinstance(value, dict) and (_text_of(value) is not None or _attachment(value) is not None)


def _text_of(block: dict[str, Any]) -> str | None:
    text = block.get("text")
    plain = block.get("type") == "text" and type(text) is str and _has_only(block, _TEXT_FIELDS, cut_off=True)
    return text if plain else None


def _add_content(result: Readable, blocks: list[Any], wrappings: int) -> None:
    for block in blocks:
        if isinstance(block, dict) and (text := _text_of(block)) is not None:
            _add_text(result, text, wrappings)
        elif isinstance(block, dict) and (attachment := _attachment(block)):
            result.blocks.append(attachment)
        elif block != CUT:
            result.blocks.append(Data(_opened(block, 0, result.cut_off)))


def _attachment(block: dict[str, Any]) -> Attachment | None:
    kind = block.get("type")
    if kind == "resource":
        holder, payload = block.get("resource"), "blob"
    elif kind in _MEDIA_TYPES:
        holder, payload = block.get("source") or block.get(kind) or block, "data"
    else:
        return None
    if not isinstance(holder, dict) or not isinstance(data := holder.get(payload), str):
        return None
    details = [holder.get(key) for key in ("mimeType", "media_type", "uri")]
    return Attachment(", ".join([kind, *(d[:200] for d in details if isinstance(d, str)), _size(data)]))


def _size(base64: str) -> str:
    count = len(base64.rstrip("=" + CUT)) * 3 // 4
    return f"{'over ' if base64.endswith(CUT) else ''}{count:,} bytes"


def _without_blobs(text: str) -> str:
    return _DATA_URL.sub(lambda url: f"<{url[1]}, {_size(url[2])}>", text) if ";base64," in text else text


def _opened(value: Any, depth: int, cut_off: bool) -> Any:
    """The value with JSON inside its strings decoded, and encoded files described."""
    if depth > MAX_DEPTH:
        raise Unreadable
    if type(value) is str:
        if _JSON_START.match(value):
            was_cut = cut_off and value.endswith(CUT)
            try:
                inner, incomplete = decode_json(value[:-1] if was_cut else value)
                if was_cut or not incomplete:
                    return _opened(inner, depth + 1, cut_off)
            except Unreadable:
                pass
        return _without_blobs(value)
    if type(value) is dict:
        if "type" in value and (attachment := _attachment(value)):
            return Verbatim(f"<{attachment.description}>")
        return {key: _opened(item, depth + 1, cut_off) for key, item in value.items()}
    if type(value) is list:
        return [_opened(item, depth + 1, cut_off) for item in value]
    return value
