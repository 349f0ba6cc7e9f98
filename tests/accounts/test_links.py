from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from harnesslab.accounts import actions
from harnesslab.accounts.models import Event, Link, Role, User
from harnesslab.errors import Refusal
from tests.accounts.steps import NEW_PASSWORD, is_signed_in, join, lock_out, new_password, sign_in
from tests.conftest import PASSWORD, person

pytestmark = pytest.mark.django_db


def token_of(path):
    return path.split("/")[-2]


def test_an_invitation_creates_one_account_with_its_role(admin, client_of, client):
    url = client_of(admin).post(reverse("people"), {"role": "lead"}).context["url"]
    assert client.get(url).status_code == 200  # a chat program's preview does not use it up
    assert is_signed_in(join(url).client)
    assert User.objects.get(username="newcomer").role == Role.LEAD
    assert join(url, "second").status_code == 404
    assert not User.objects.filter(username="second").exists()


def test_a_token_is_shown_once_and_stored_nowhere(admin, client_of):
    client = client_of(admin)
    response = client.post(reverse("people"), {"role": "annotator", "note": "<b>new</b>"})
    token = token_of(response.context["url"])
    assert token in response.text
    assert "no-store" in response["Cache-Control"]
    later = client.get(reverse("people")).text
    assert "&lt;b&gt;new" in later
    assert token not in f"{later}{Link.objects.values().get()}{Event.objects.values().get()}{dict(client.session)}"


def test_expired_revoked_and_unknown_links_look_alike(admin, client_of):
    expired = actions.invite(admin, Role.ANNOTATOR)
    Link.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    revoked = actions.invite(admin, Role.ANNOTATOR)
    client_of(admin).post(reverse("link_revoke", args=[Link.objects.latest("pk").pk]))
    replies = [join(path) for path in (expired, revoked, reverse("join", args=["unknown"]))]
    assert {(reply.status_code, reply.text) for reply in replies} == {(404, replies[0].text)}
    assert User.objects.count() == 1


@pytest.mark.parametrize(
    ("username", "password", "complaint"),
    [
        ("ADMIN", PASSWORD, "already has that username"),
        ("admin", PASSWORD, "already has that username"),
        ("аdmin", PASSWORD, "valid username"),  # Cyrillic а
        ("a\0b", PASSWORD, "Null characters"),
        ("n" * 151, PASSWORD, "at most 150"),
        ("newcomer", "sh0rt-pw", "too short"),
        ("newcomer", "password123", "too common"),
        ("newcomer", "8403957261045", "entirely numeric"),
        ("newcomer", "newcomer12", "too similar"),
    ],
)
def test_a_bad_name_or_password_is_explained_and_keeps_the_link(admin, username, password, complaint):
    path = actions.invite(admin, Role.ANNOTATOR)
    assert join(path, username, password).text.count(complaint) == 1
    assert join(path).status_code == 302


def test_leads_invite_and_revoke_only_annotators(admin, lead, client_of):
    client = client_of(lead)
    assert "url" in client.post(reverse("people"), {"role": "annotator"}).context
    assert "role" in client.post(reverse("people"), {"role": "admin"}).context["form"].errors
    with pytest.raises(Refusal, match="cannot invite"):
        actions.invite(lead, Role.LEAD)
    path = actions.invite(admin, Role.ADMIN, "a second admin")
    page = client.post(reverse("link_revoke", args=[Link.objects.latest("pk").pk]), follow=True)
    assert "a second admin" not in page.text
    assert actions.find_link(token_of(path))


def test_links_end_with_their_makers_authority(admin, lead):
    other = person("other", Role.ADMIN)
    for_admin, for_annotator = actions.invite(other, Role.ADMIN), actions.invite(other, Role.ANNOTATOR)
    by_lead = actions.invite(lead, Role.ANNOTATOR)
    actions.change_role(admin, other, Role.LEAD)
    actions.deactivate(admin, lead)
    alive = [bool(actions.find_link(token_of(path))) for path in (for_admin, for_annotator, by_lead)]
    assert alive == [False, True, False]


def test_first_admin_links_work_until_there_is_an_admin(client):
    assert "no admin yet" in client.get(reverse("login")).text
    first, second = actions.first_admin_path(), actions.first_admin_path()
    assert first != second
    join(first)
    assert User.objects.get().is_admin
    assert actions.first_admin_path() is None
    assert "no admin yet" not in client.get(reverse("login")).text
    User.objects.update(is_active=False)
    assert join(second, "second").status_code == 404
    assert actions.first_admin_path()


def test_a_first_admin_link_dies_however_the_admin_was_made():
    path = actions.first_admin_path()
    call_command("createsuperuser", username="operator", interactive=False, stdout=StringIO())
    assert join(path).status_code == 404


def test_a_reset_ends_sessions_the_old_password_and_the_lockout(admin, outsider, client_of, client):
    session = client_of(outsider)
    lock_out("Outsider")
    superseded = actions.start_reset(admin, outsider)
    url = client_of(admin).post(reverse("person_reset", args=[outsider.pk])).context["url"]
    assert not is_signed_in(session)
    assert sign_in("outsider").status_code == 200
    assert client.get(superseded).status_code == 404
    assert "too short" in client.post(url, new_password("short")).text
    lock_out("outsider")
    client.post(url, new_password())
    assert is_signed_in(client)
    assert sign_in("outsider", NEW_PASSWORD).status_code == 302
    assert client.get(url).status_code == 404


def test_a_link_serves_only_its_own_purpose(admin, outsider, client):
    reset, invitation = token_of(actions.start_reset(admin, outsider)), token_of(actions.invite(admin, Role.LEAD))
    assert join(reverse("join", args=[reset])).status_code == 404
    assert client.post(reverse("password_reset", args=[invitation]), new_password()).status_code == 404


def test_commands_print_working_links(admin, client, settings):
    settings.SITE_URL = "https://lab.example/"

    def path_from(*command):
        call_command(*command, stdout=(out := StringIO()))
        assert out.getvalue().startswith("https://lab.example/")
        return out.getvalue().strip().removeprefix("https://lab.example")

    join(path_from("invite", "--role", "lead"))
    assert User.objects.get(username="newcomer").role == Role.LEAD
    client.post(path_from("reset_password", "Admin"), new_password())
    assert sign_in("admin", NEW_PASSWORD).status_code == 302
    with pytest.raises(Refusal, match=r"Nobody has the username 'root' \(admins: admin\)"):
        call_command("reset_password", "root")
    with pytest.raises(Refusal, match="at most 100"):
        call_command("invite", "--note", "x" * 101)


def succeeded_at_once(*attempts):
    def attempt(action):
        try:
            action()
        except Refusal:
            return False
        finally:
            connection.close()
        return True

    with ThreadPoolExecutor(len(attempts)) as pool:
        return sum(pool.map(attempt, attempts))


@pytest.mark.django_db(transaction=True)
def test_races_neither_reuse_a_link_nor_remove_the_last_admin():
    one, two = person("one", Role.ADMIN), person("two", Role.ADMIN)
    token = token_of(actions.invite(one, Role.ANNOTATOR))
    assert succeeded_at_once(*(lambda name=name: actions.join(token, name, PASSWORD) for name in "abcd")) == 1
    assert succeeded_at_once(lambda: actions.deactivate(one, two), lambda: actions.deactivate(two, one)) == 1
    assert User.objects.active_admins().count() == 1
