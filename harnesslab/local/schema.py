"""Which migrations this release has, and which the database has had."""

import pkgutil
from pathlib import Path

from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from harnesslab.errors import Refusal

Migrations = set[tuple[str, str]]


def shipped() -> Migrations:
    """Goes by file names, which spares every command the import of all migrations."""
    return {
        (app.label, module.name)
        for app in apps.get_app_configs()
        for module in pkgutil.iter_modules([str(Path(app.path) / "migrations")])
    }


def applied() -> Migrations:
    return set(MigrationRecorder(connection).applied_migrations())


def refuse_newer(migrations: Migrations, holder: str) -> None:
    if unknown := migrations - shipped():
        example = ".".join(min(unknown))
        raise Refusal(
            f"{holder} was written by a newer release of Harness Lab (it has had the migration {example!r}); "
            "install that release."
        )


def migrate() -> None:
    call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
