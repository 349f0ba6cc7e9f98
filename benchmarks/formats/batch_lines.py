"""A line of an OpenAI Batch output or error file."""

from typing import Any

from msgspec import Struct


class BatchResponse(Struct):
    status_code: int
    body: Any = None


class BatchLine(Struct):
    custom_id: str
    response: BatchResponse | None = None
    error: Any = None

    @property
    def answered(self) -> bool:
        return bool(self.response and self.response.status_code == 200)
