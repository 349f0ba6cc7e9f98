import time

from django.conf import settings
from django.contrib.auth import get_user_model

from harnesslab.celery import LONG, app


@app.task
def count_users(file):
    (settings.HOME / file).write_text(str(get_user_model().objects.count()))


@app.task(queue=LONG)
def hold(number):
    (settings.HOME / f"holding-{number}").touch()
    while not (settings.HOME / "release").exists():
        time.sleep(0.05)
