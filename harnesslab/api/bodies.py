"""JSON in and out. The product's own records are msgspec structs, which are described and read without a copy."""

from typing import Any, TypeVar

import msgspec
from django.http import HttpRequest, HttpResponse
from ninja.errors import HttpError
from pydantic import BaseModel, ConfigDict, WithJsonSchema

T = TypeVar("T")
MAX_BODY = 50 * 2**20


class Shape(BaseModel):
    """What a reply holds. Only the declared fields of a row are sent."""

    model_config = ConfigDict(from_attributes=True, use_attribute_docstrings=True)


def json_schema(kind: Any) -> dict[str, Any]:
    """A struct's schema, with no reference that would dangle inside the OpenAPI document."""
    (schema,), named = msgspec.json.schema_components([kind], ref_template="{name}")

    def inlined(part: Any) -> Any:
        if isinstance(part, list):
            return [inlined(inner) for inner in part]
        if not isinstance(part, dict):
            return part
        own = {key: inlined(inner) for key, inner in part.items() if key != "$ref"}
        return inlined(named[part["$ref"]]) | own if "$ref" in part else own

    return inlined(schema)


def described_as(kind: Any) -> WithJsonSchema:
    return WithJsonSchema(json_schema(kind))


def takes(kind: Any) -> dict[str, Any]:
    """The `openapi_extra` of an operation that calls `read_body`."""
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": json_schema(kind)}}}}


def check_length(request: HttpRequest, limit: int) -> None:
    """Refuses before a byte is read."""
    length = request.headers.get("Content-Length", "")
    if not length.isdecimal():
        raise HttpError(411, "Send a body, with its Content-Length.")
    if float(length) > limit:
        raise HttpError(413, f"The body is larger than the {limit:,} bytes that this operation takes.")


def read_body(request: HttpRequest, kind: type[T], limit: int = MAX_BODY) -> T:
    check_length(request, limit)
    try:
        return msgspec.json.decode(request.read().decode("utf-8-sig"), type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise HttpError(422, f"The body could not be read: {error}.") from error


def spliced(data: dict[str, Any]) -> HttpResponse:
    """A reply that holds structs, or stored JSON as `msgspec.Raw`, which is sent without being parsed."""
    return HttpResponse(msgspec.json.encode(data), content_type="application/json")
