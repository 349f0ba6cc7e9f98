"""The backup that is taken before migrations touch a database with data in it."""

import logging
import shutil

from django.utils import timezone

from harnesslab.custody import tables
from harnesslab.custody.backup import back_up
from harnesslab.local import schema
from harnesslab.local.home import Home

KEPT = 3

logger = logging.getLogger(__name__)


def back_up_before_upgrade(home: Home) -> None:
    """Call under the migration lock. It leaves out the originals, which no migration changes."""
    if not tables.hold_data():
        return
    home.backups.mkdir(mode=0o700, exist_ok=True)
    for abandoned in home.backups.glob(".backup-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    ending = f"-schema-{len(schema.applied())}.zip"
    target = home.backups / f"before-upgrade-{timezone.now():%Y%m%dT%H%M%SZ}{ending}"
    back_up(target, database_only=True)
    earlier = sorted(set(home.backups.glob("before-upgrade-*.zip")) - {target}, reverse=True)
    # One for each schema, so that a failing upgrade, started again and again, cannot push out the one that matters.
    kept = [file for file in earlier if not file.name.endswith(ending)][: KEPT - 1]
    for file in set(earlier) - set(kept):
        file.unlink()
    logger.warning("Upgrading the database; it was first saved as %s.", target)
