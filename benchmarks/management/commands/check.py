from typing import Any

from django.core.management.commands import check

from benchmarks.actions.launching import Readiness, readiness
from harnesslab.commands import Command as Base
from harnesslab.config import Endpoint, config_path, load_config
from harnesslab.errors import Refusal

_DJANGO_OPTIONS = ("deploy", "tags", "list_tags", "databases")


class Command(check.Command, Base):
    help = "Say which harnesses and endpoints are ready, and what the others lack. Django's own checks run first."

    def add_arguments(self, parser: Any) -> None:
        Base.add_arguments(self, parser)
        check.Command.add_arguments(self, parser)

    def handle(self, *app_labels: Any, **options: Any) -> None:
        if app_labels or any(options[name] for name in _DJANGO_OPTIONS):
            super().handle(*app_labels, **options)
            return
        self.check(display_num_errors=not self.as_json)
        endpoints = [_endpoint(name, endpoint) for name, endpoint in load_config().endpoints.items()]
        harnesses = list(map(_harness, readiness()))
        lines = [f"Configuration: {config_path()}"]
        for one in harnesses:
            ready = f"ready, {one['version']}; suites {', '.join(one['suites'])}"
            lines.append(f"Harness {one['name']}: {one['lacks'] or ready}")
        lines += [
            f"Endpoint {one['name']}: {one['lacks'] or 'offers ' + ', '.join(one['models'])}" for one in endpoints
        ]
        lines += [] if endpoints else ["No endpoint is configured."]
        self.answer({"harnesses": harnesses, "endpoints": endpoints}, *lines)


def _harness(one: Readiness) -> dict[str, Any]:
    return {
        "name": one.name,
        "ready": not one.lacks,
        "lacks": one.lacks,
        "version": one.version and one.version.number,
        "patches": one.version.patches if one.version else [],
        "suites": {suite.name: len(suite.cases) for suite in one.suites},
    }


def _endpoint(name: str, endpoint: Endpoint) -> dict[str, Any]:
    lacks = "" if endpoint.models else "It lists no models."
    try:
        endpoint.key()
    except Refusal as refusal:
        lacks = str(refusal)
    return {"name": name, "ready": not lacks, "lacks": lacks, "models": [f"{name}/{one}" for one in endpoint.models]}
