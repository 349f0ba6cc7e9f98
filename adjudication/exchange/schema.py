"""What a line may hold, worked out from its model."""

from __future__ import annotations

from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Annotated, Any, Literal
from uuid import UUID

import msgspec
from django.contrib.postgres.fields import ArrayField
from django.db import connection, models
from psycopg.types.json import Jsonb

from adjudication.exchange.record_type import RecordType, is_person
from benchmarks import codec


def _integer(bits: int) -> Any:
    return Annotated[int, msgspec.Meta(ge=-(2 ** (bits - 1)), le=2 ** (bits - 1) - 1)]


_SHAPES = {
    "boolean": bool,
    "smallint": _integer(16),
    "integer": _integer(32),
    "bigint": _integer(64),
    "double precision": float,
    "timestamp with time zone": Annotated[datetime, msgspec.Meta(tz=True)],
    "uuid": UUID,
    "jsonb": Any,
    "bytea": Annotated[str, msgspec.Meta(pattern=r"\A([0-9a-f]{2})*\Z")],
    "text": str,
}


def column_type(one: models.Field[Any, Any]) -> str:
    """As it is staged: a person is a name, and the real table checks lengths."""
    kind = "text" if is_person(one) else str(one.db_type(connection))
    return kind if not kind.startswith("varchar") else "text[]" if kind.endswith("[]") else "text"


def line_struct(kind: RecordType) -> type[msgspec.Struct]:
    """Unknown fields are refused, since dropping them would lose what a newer version wrote."""
    fields = [(kind.name_of(one), _shape(kind, one), _default(one)) for one in kind.fields]
    options: dict[str, Any] = {"tag": kind.name, "tag_field": "type", "kw_only": True, "forbid_unknown_fields": True}
    return msgspec.defstruct(kind.name, [("id", _SHAPES["bigint"]), *fields], **options)


def _shape(kind: RecordType, one: models.Field[Any, Any]) -> Any:
    if kind.is_packed(one):
        return msgspec.Raw
    shape = kind.shapes.get(one.name) or _plain_shape(one)
    return shape | None if (one.null or is_person(one)) and shape is not Any else shape


def _plain_shape(one: models.Field[Any, Any]) -> Any:
    if isinstance(one, ArrayField):
        return list[_plain_shape(one.base_field)]  # type: ignore[misc]
    if one.choices:
        blank = [""] if one.blank or "" in (one.default, one.db_default) else []
        return Literal[(*(value for value, _ in one.flatchoices), *blank)]
    return _SHAPES[column_type(one)]


def _default(one: models.Field[Any, Any]) -> Any:
    """A field with a default may be missing, as it is from exports older than the field."""
    if one.has_default() or one.null or (one.blank and not one.has_db_default()):
        return msgspec.field(default_factory=one.get_default)
    constant = getattr(one.db_default, "value", one.db_default)
    if isinstance(constant, str | int | float | dict | list):
        return msgspec.field(default_factory=lambda: constant)
    return msgspec.field()


def converters(kind: RecordType) -> dict[int, Callable[[Any], Any]]:
    """For the values of a line that are stored in another form, by their place in it."""
    found: dict[int, Callable[[Any], Any]] = {}
    for place, one in enumerate(kind.fields, 1):
        if kind.packed and kind.is_packed(one):
            found[place] = partial(_checked_and_packed, msgspec.json.Decoder(kind.packed[1]))
        elif convert := {"bytea": bytes.fromhex, "jsonb": Jsonb}.get(column_type(one)):
            found[place] = convert  # type: ignore[assignment]
    return found


def _checked_and_packed(decoder: msgspec.json.Decoder[Any], json: msgspec.Raw) -> bytes:
    decoder.decode(json)
    return codec.compress(bytes(json))
