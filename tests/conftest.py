"""The cast that tests share."""

import pytest

from harnesslab.accounts.models import Role, User

PASSWORD = "correct horse battery"


def person(username, role=Role.ANNOTATOR):
    user = User(username=username, role=role)
    user.set_password(PASSWORD)
    user.save()
    return user


@pytest.fixture
def admin(db):
    return person("admin", Role.ADMIN)


@pytest.fixture
def lead(db):
    return person("lead", Role.LEAD)


@pytest.fixture
def annotators(db):
    return [person(f"annotator-{letter}") for letter in "abc"]


@pytest.fixture
def outsider(db):
    """An annotator with no work assigned."""
    return person("outsider")
