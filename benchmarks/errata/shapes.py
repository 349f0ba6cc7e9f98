"""An erratum as it is proposed, stored and sent."""

from typing import Annotated, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct

from benchmarks.diagnostics.tau.actions import MAX_ACTIONS
from benchmarks.trajectory import ExpectedCall, Reference

Kind = Literal["unreliable", "corrected", "withdrawn"]
Digest = Annotated[str, Meta(pattern=r"\A[0-9a-f]{32}\Z")]
LONGEST_REASON = 20_000


class Definition(NamedTuple):
    benchmark: str
    suite: str
    case: str
    digest: str


class Call(ExpectedCall, forbid_unknown_fields=True):
    """A misspelt key must not read as a call without arguments."""


class Expected(Reference, forbid_unknown_fields=True):
    calls: Annotated[list[Call], Meta(max_length=MAX_ACTIONS)] = []  # type: ignore[assignment]


class Correction(Struct, omit_defaults=True):
    was: Reference | None = None
    expected: Reference | None = None


class Row(Struct, omit_defaults=True, forbid_unknown_fields=True):
    benchmark: Annotated[str, Meta(min_length=1, max_length=100)]
    suite: Annotated[str, Meta(max_length=300)]
    case: Annotated[str, Meta(min_length=1, max_length=300)]
    digest: Digest
    kind: Kind
    reason: Annotated[str, Meta(max_length=LONGEST_REASON)]
    was: Reference | None = None
    expected: Expected | None = None

    @property
    def definition(self) -> Definition:
        return Definition(self.benchmark, self.suite, self.case, self.digest)


def as_expected(reference: Reference) -> Expected:
    return msgspec.convert(msgspec.to_builtins(reference), Expected)


def same(one: object, other: object) -> bool:
    """As JSON, where true is not 1, in any order of keys."""
    return msgspec.json.encode(one, order="sorted") == msgspec.json.encode(other, order="sorted")
