"""Long text is stored once in a sample and referred to by its hash."""

from typing import Any

_SCHEMES = ("attachment://", "tc://")


class Attachments:
    def __init__(self, texts: dict[str, str]) -> None:
        self._texts = texts
        self.missing = False

    def text(self, text: str) -> str:
        if not text.startswith(_SCHEMES):
            return text
        found = self._texts.get(text.partition("://")[2])
        self.missing |= found is None
        return text if found is None else found

    def within(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, dict):
            return {key: self.within(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [self.within(inner) for inner in value]
        return value
