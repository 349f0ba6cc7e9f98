"""The OpenAPI document as a page. Swagger UI and Redoc need inline styles or data: images, which the CSP forbids."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from ninja import NinjaAPI
from ninja.openapi.docs import DocsBase

Schema = dict[str, Any]


@dataclass
class Field:
    name: str
    kind: str
    required: bool
    description: str


class Reference(DocsBase):
    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        document = api.get_openapi_schema()
        reader = _Reader(document["components"])
        groups: dict[str, list[Schema]] = {}
        for path, methods in document["paths"].items():
            for method, operation in methods.items():
                shown = operation | {"method": method.upper(), "path": path} | reader.explain(operation)
                groups.setdefault(operation["tags"][0], []).append(shown)
        return render(request, "api/reference.html", {"info": document["info"], "groups": groups})


class _Reader:
    def __init__(self, components: Schema) -> None:
        self.components = components

    def explain(self, operation: Schema) -> Schema:
        parameters = [
            Field(one["name"], self._kind(one["schema"]), one.get("required", False), one.get("description", ""))
            for one in operation["parameters"]
        ]
        bodies = {"Body": operation.get("requestBody", {})}
        bodies |= {f"Reply {status}": reply for status, reply in operation["responses"].items()}
        tables = {"Parameters": parameters} | {
            f"{title} ({media})": list(self._fields(content["schema"]))
            for title, body in bodies.items()
            for media, content in body.get("content", {}).items()
        }
        (scheme,) = operation["security"][0]
        return {"tables": tables, "who": self.components["securitySchemes"][scheme]["description"]}

    def _resolved(self, schema: Schema) -> Schema:
        return self.components["schemas"][schema["$ref"].rpartition("/")[2]] | schema if "$ref" in schema else schema

    def _kind(self, schema: Schema) -> str:
        schema = self._resolved(schema)
        if "anyOf" in schema:
            return " or ".join(map(self._kind, schema["anyOf"]))
        if "enum" in schema:
            return " | ".join(map(str, schema["enum"]))
        if "items" in schema:
            return f"list of {self._kind(schema['items'])}"
        return schema.get("format") or schema.get("type", "any")

    def _fields(self, schema: Schema, path: str = "") -> Iterator[Field]:
        """Nested fields are flattened, as in `items[].id`."""
        schema = self._resolved(schema)
        for choice in schema.get("anyOf", []):
            yield from self._fields(choice, path)
        if "items" in schema:
            yield from self._fields(schema["items"], f"{path}[]")
        for name, inner in schema.get("properties", {}).items():
            full = f"{path}.{name}" if path else name
            yield Field(full, self._kind(inner), name in schema.get("required", []), inner.get("description", ""))
            yield from self._fields(inner, full)
