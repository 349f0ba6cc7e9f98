"""What a case's id says: its category, and its row in the dataset."""

import re

BENCHMARK = "bfcl"
KNOWN_ID = re.compile(
    r"(?:(?:live_|exec_)?(?:simple|multiple|parallel|irrelevance|relevance)|java|javascript|rest|sql|chatable"
    r"|multi_turn|web_search|memory|format_sensitivity)(?:_[a-z]++)*+_\d"
)
_VARIANT = re.compile(r"\A(web_search|memory)_(?:base|no_snippet|kv|vector|rec_sum)(?=_)")
_V3_NAME = re.compile(r"\A(simple|java|javascript)(?=_\d|\Z)")


def category_of(case: str) -> str:
    return case.partition(":")[0].rpartition("_")[0]


def row_id(case: str) -> str:
    """The id under which v4's dataset holds this case. A format sensitivity id ends with the case that it varies."""
    plain = _VARIANT.sub(r"\1", case.rpartition(":")[2])
    return _V3_NAME.sub(lambda old: "simple_python" if old[1] == "simple" else f"simple_{old[1]}", plain)


def is_agentic(category: str) -> bool:
    return category.startswith(("web_search", "memory"))


def has_turns(category: str) -> bool:
    """Its results are nested by turn and step, and its calls are executed."""
    return category.startswith("multi_turn") or is_agentic(category)


def has_answers(category: str) -> bool:
    return not category.endswith(("relevance", "chatable", "rest")) and not category.startswith("exec_")
