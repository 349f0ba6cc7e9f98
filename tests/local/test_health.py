import json

import pytest
from django.db import connection

from harnesslab.health import health


@pytest.mark.django_db
def test_health_is_ok_while_the_database_answers(rf):
    response = health(rf.get("/health/"))
    assert (response.status_code, json.loads(response.content)) == (200, {"status": "ok"})


@pytest.mark.django_db
def test_the_database_folds_case_beyond_ascii():
    with connection.cursor() as cursor:
        cursor.execute("SELECT lower('ÉΩ'), current_setting('server_encoding')")
        assert cursor.fetchone() == ("éω", "UTF8")
