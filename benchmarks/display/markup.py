"""Imported text as HTML. Every character is escaped, and nothing in it links or loads."""

import json
import re
from html import escape as _escape
from typing import Any

from markdown_it import MarkdownIt

from benchmarks.readable import Attachment, Data, Readable, Verbatim

_MAX_MARKDOWN = 60_000
_MARKDOWN_SIGN = re.compile(r"[*`|\\]|(?<!\w)_|^ *(?:[-+>#]|\d+[.)] |~~~|===)", re.MULTILINE)
# Strings that would pass for another type, or hide their edges, keep their quotes.
_NEEDS_QUOTES = re.compile(r"[-+.\d][\d.eE+-]*\Z|(?:true|false|null)?\Z|[\s\[{\"]|.*\s\Z", re.DOTALL)
_INLINE_LIST = 80

# Links, images and entities are left as the characters that were written, so the reader sees where they point.
_markdown = MarkdownIt("zero", {"breaks": True}).enable(
    ["table", "fence", "blockquote", "hr", "list", "heading", "newline", "escape", "backticks", "emphasis"]
)
for _rule, _html in {
    "heading_open": '<p class="title">',
    "heading_close": "</p>",
    "th_open": "<th>",
    "td_open": "<td>",
}.items():
    _markdown.add_render_rule(_rule, lambda *_, html=_html: html)


def escape(text: str) -> str:
    """For an element's content, not for an attribute."""
    return _escape(text, quote=False).replace("\0", "␀")


def plain(text: str) -> str:
    return f"<pre>{escape(text)}</pre>"


def prose(text: str) -> str:
    if len(text) > _MAX_MARKDOWN:
        return plain(text)
    if _MARKDOWN_SIGN.search(text):
        return f'<div class="prose">{_markdown.render(text)}</div>'
    paragraphs = escape(text.strip()).replace("\n\n", "</p><p>").replace("\n", "<br>")
    return f'<div class="prose"><p>{paragraphs}</p></div>'


def data(value: Any) -> str:
    """A value as an indented list of keys, without JSON's brackets and escapes."""
    lines: list[str] = []
    _lay_out(value, "", "", lines)
    return '<pre class="data">' + "\n".join(lines) + "</pre>"


def blocks(decoded: Readable) -> str:
    parts = []
    for block in decoded.blocks:
        if isinstance(block, Data):
            parts.append(data(block.value))
        elif isinstance(block, Attachment):
            parts.append(f'<p class="muted">Attachment, not shown: {escape(block.description)}</p>')
        else:
            parts.append(plain(block.text.strip("\n")))
    return "".join(parts)


def _lay_out(value: Any, first: str, margin: str, lines: list[str]) -> None:
    """`first` starts the first line, `margin` the others."""
    if isinstance(value, dict) and value:
        for key, item in value.items():
            label = f'{first}<span class="k">{escape(str(key))}:</span>'
            if (inline := _inline(item)) is not None:
                lines.append(f"{label} {inline}")
            else:
                lines.append(label)
                _lay_out(item, margin + "  ", margin + "  ", lines)
            first = margin
    elif (inline := _inline(value)) is not None:
        lines.append(first + inline)
    elif isinstance(value, list):
        for item in value:
            _lay_out(item, first + "- ", margin + "  ", lines)
            first = margin
    else:
        lines.append(first + escape(value.strip("\n")).replace("\n", "\n" + margin))


def _inline(value: Any) -> str | None:
    """The value on one line, or None if it needs several."""
    if isinstance(value, str) and not isinstance(value, Verbatim):
        if "\n" in value and value.strip():
            return None
        return escape(json.dumps(value, ensure_ascii=False) if _NEEDS_QUOTES.match(value) else value)
    if isinstance(value, dict):
        return None if value else "{}"
    if isinstance(value, list):
        if len(value) > 12 or any(isinstance(item, dict | list) for item in value):
            return None
        texts = [str(item) for item in value]
        if sum(map(len, texts)) > _INLINE_LIST or any("," in text or "\n" in text for text in texts):
            return None
        return "[" + ", ".join(_inline(item) or "" for item in value) + "]"
    return f'<span class="n">{escape(value if isinstance(value, str) else json.dumps(value))}</span>'
