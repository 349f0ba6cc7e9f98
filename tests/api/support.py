from django.test import Client

from harnesslab.accounts.tokens import create_token
from harnesslab.api import ROOT


class Caller:
    """A program with someone's token. Each call checks the status and returns the JSON."""

    def __init__(self, user):
        self.token, self.secret = create_token(user, user, "test")
        self.client = Client(headers={"Authorization": f"Bearer {self.secret}"}, enforce_csrf_checks=True)

    def get(self, path, status=200, **query):
        return _checked(self.client.get(ROOT + path, query), status)

    def post(self, path, body, status=200, **options):
        return _checked(self.client.post(ROOT + path, body, **{"content_type": "application/json"} | options), status)

    def all(self, path, **query):
        page = self.get(path, **query)
        items = page["items"]
        while page["next"]:
            page = self.get(page["next"].removeprefix(ROOT))
            items += page["items"]
        return items


def _checked(response, status):
    assert response.status_code == status, response.content
    return response.json()
