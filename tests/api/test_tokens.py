import json
import re

import pytest
from django.core.management import call_command

from harnesslab.accounts import actions
from harnesslab.accounts.models import Event, Token, User
from harnesslab.errors import Refusal
from tests.adjudication.support import output
from tests.api.support import Caller


def status(client, secret):
    return client.get("/api/v1/me", headers={"Authorization": f"Bearer {secret}"}).status_code


def test_a_token_is_shown_once_stored_hashed_and_revocable(client, outsider):
    client.force_login(outsider)
    made = client.post("/tokens/", {"name": "notebook"})
    secret = re.search(r'value="(hlab_[\w-]{43})"', made.text)[1]
    assert made["Cache-Control"] == "private, no-store"
    assert (
        secret[5:] not in f"{client.get('/tokens/').text}{list(Token.objects.values())}{list(Event.objects.values())}"
    )
    assert Token.objects.get().used_at is None
    assert status(client, secret) == 200
    assert Token.objects.get().used_at is not None
    client.post(f"/tokens/{Token.objects.get().pk}/revoke/")
    assert status(client, secret) == 401
    assert [event.action for event in Event.objects.order_by("pk")] == ["made an API token", "revoked an API token"]


def test_a_session_does_not_open_the_api_nor_a_token_the_pages(client, lead, api):
    client.force_login(lead)
    refused = client.get("/api/v1/runs")
    assert (refused.status_code, refused["WWW-Authenticate"]) == (401, "Bearer")
    assert status(client, api.token.token_hash) == 401
    assert api.client.get("/runs/").status_code == 302
    assert api.client.get("/api/v1/runs")["Cache-Control"] == "private, no-store"


@pytest.mark.parametrize("end", [actions.deactivate, actions.start_reset])
def test_a_token_ends_for_good_with_its_owners_access(api, lead, end):
    end(None, lead)
    api.get("me", 401)
    actions.reactivate(None, lead)
    api.get("me", 401)


def test_a_token_follows_its_owners_account(lead):
    api = Caller(lead)
    api.get("runs")
    actions.change_role(None, lead, "annotator")
    assert api.get("runs", 403) == {"detail": "This is for leads and admins."}
    assert api.get("me") == {"username": "lead", "role": "annotator"}
    User.objects.update(is_active=False)
    api.get("me", 401)


def test_the_command_creates_lists_and_revokes(client, lead):
    secret = output("token", "create", "LEAD", "--name", "ci").strip()
    (listed,) = json.loads(output("token", "list", "--json"))["tokens"]
    assert (listed["user"], listed["name"], status(client, secret)) == ("lead", "ci", 200)
    output("token", "revoke", str(listed["id"]))
    assert status(client, secret) == 401
    for arguments, sentence in [
        (["revoke", str(listed["id"])], "No working token"),
        (["create", "nobody"], "Nobody has"),
        (["create", "lead", "--name", " "], "needs a name"),
        (["create", "lead", "--name", "n" * 101], "at most 100"),
    ]:
        with pytest.raises(Refusal, match=sentence):
            call_command("token", *arguments)
