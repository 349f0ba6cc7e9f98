"""Whether a result reports an error. Only its opening counts, since a page or a log may be about errors."""

import re

from benchmarks.trajectory import Step

QUOTE_LENGTH = 200
_HEAD = 600
_MCP_REPR = "meta=None content=["
_WRAPPER = re.compile(
    r"""(?:meta=None content=\[TextContent\(type='text', text=['"])?"""
    r"""(?:\[?\{(?:[^{}]{0,60}"content": ?\[[^{}]{0,20}\{)?[^{}]{0,20}"type": ?"text",[^{}"]{0,20}"text": ?")?"""
)
_WRAPPER_END = re.compile(r"""",(?:\\n|\s)+"annotations"|['"], annotations=""")
_ESCAPE = re.compile(r"\\+([nt]?)")
_OPENING = re.compile(
    r"[\s#*❌]*+(?:(?:[\w.]{0,40}(?:error|exception)|fatal|错误) ?[:：]"
    r"|(?:mcp )?error (?:\w+ing|during|in|while|-?\d+)\b"
    r"|an? (?:unexpected )?error occurred|(?:failed|unable) to |could not |cannot |traceback \(most|search failed"
    r"|permission denied|[^\n{\"]{0,100} (?:does not exist|is invalid)\.?(?:\n|\Z)|[^\s{\"]{0,20}失败[:：]"
    r"|contents of \S+\s+<error>)",
    re.IGNORECASE,
)
_FIELD = re.compile(
    r"""["'](?:error["']: ?(?:true|["'](?!["']|none|null|false|ok)|\{(?!\}))"""
    r"""|(?:status|result)["']: ?["']error["']|success["']: ?false|iserror["']: ?true)""",
    re.IGNORECASE,
)


def error_in(call: Step) -> str | None:
    """The start of the error's text, or None if the call reports none."""
    head = (call.result or "")[:_HEAD]
    if wrapper := _WRAPPER.match(head):
        head = head[wrapper.end() :]
        if wrapper.end():
            head = _ESCAPE.sub(lambda found: "\n" if found[1] else "", _WRAPPER_END.split(head, 1)[0])
    if call.failed or _OPENING.match(head) or _has_error_field(head):
        return " ".join(head.split())[:QUOTE_LENGTH]
    return None


def is_cut_off(result: str) -> bool:
    return result.startswith(_MCP_REPR) and not result.endswith(("isError=False", "isError=True"))


def _has_error_field(head: str) -> bool:
    """A field counts near the top of the reply. After a finished record, it is one row of the data."""
    field = _FIELD.search(head) if head.startswith(("{", "[")) else None
    return field is not None and "}" not in head[: field.start()] and head[field.start() - 1] != "\\"
