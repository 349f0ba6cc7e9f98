"""Declare tasks in an app's `tasks` module with `@app.task`, adding `queue=LONG` to any that can take minutes."""

import os

from celery import Celery

# Each queue has processes of its own, so long work never holds up short work.
SHORT = "short"
LONG = "long"

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "harnesslab.settings")
app = Celery("harnesslab")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
