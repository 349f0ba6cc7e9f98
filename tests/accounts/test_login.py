from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.db.models import F
from django.http import HttpResponse
from django.urls import reverse

from harnesslab.accounts.middleware import LoginRequiredMiddleware
from tests.accounts.steps import NEW_PASSWORD, is_signed_in, lock_out, new_password, sign_in
from tests.conftest import PASSWORD

pytestmark = pytest.mark.django_db


def test_login_ignores_case_and_logout_ends_it(lead):
    client = sign_in(" LEAD ").client
    assert is_signed_in(client)
    assert client.post(reverse("logout")).url == reverse("login")
    assert not is_signed_in(client)


@pytest.mark.parametrize(("wanted", "reached"), [("/people/", "/people/"), ("https://elsewhere.example/", "/")])
def test_login_returns_only_to_this_site(lead, client, wanted, reached):
    assert client.post(reverse("login"), {"username": "lead", "password": PASSWORD, "next": wanted}).url == reached


def test_five_failures_pause_one_name_for_a_quarter_of_an_hour(lead, outsider):
    for number, spelling in enumerate(["lead", "Lead", "LEAD", "ｌead"]):
        headers = {"X-Forwarded-For": f"192.0.2.{number}", "User-Agent": str(number)}
        assert sign_in(spelling, "wrong", headers=headers).status_code == 200
    sign_in("leaD", "wrong")
    refused = sign_in("lead")
    assert refused.status_code == 429
    assert "15 minutes" in refused.text
    assert not is_signed_in(refused.client)
    assert sign_in("outsider").status_code == 302  # a colleague behind the same proxy
    assert sign_in("lead", REMOTE_ADDR="192.0.2.9").status_code == 302
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=16))
    assert sign_in("lead").status_code == 302


def test_throttling_works_without_a_peer_address(lead):
    assert [sign_in("lead", "wrong", REMOTE_ADDR="").status_code for _ in range(5)] == [200, 200, 200, 200, 429]


def test_a_lockout_does_not_reveal_whether_the_name_exists(lead):
    assert lock_out("lead").text == lock_out("nobody").text


def test_a_good_login_clears_the_count_and_no_guess_is_stored(lead):
    sign_in("lead", "a mistyped secret")
    assert "mistyped" not in str(AccessAttempt.objects.values().get())
    sign_in("Lead")
    assert not AccessAttempt.objects.exists()


@pytest.mark.parametrize("username", ["", "a\0b", "n" * 5000, "名前"])
def test_odd_usernames_get_the_form_again(username):
    assert sign_in(username).context["form"].errors


def test_changing_a_password_needs_the_old_one_and_ends_other_sessions(lead, client_of):
    here, elsewhere = client_of(lead), client_of(lead)
    url = reverse("password_change")
    assert "old_password" in here.post(url, {"old_password": "wrong", **new_password()}).context["form"].errors
    here.post(url, {"old_password": PASSWORD, **new_password()})
    assert is_signed_in(here)
    assert not is_signed_in(elsewhere)
    assert sign_in("lead", NEW_PASSWORD).status_code == 302


def test_sessions_survive_a_rotated_secret_key(lead, client_of, settings):
    client = client_of(lead)
    settings.SECRET_KEY_FALLBACKS, settings.SECRET_KEY = [settings.SECRET_KEY], "rotated"
    assert is_signed_in(client)


def test_each_kind_of_request_learns_that_it_is_signed_out(client):
    url = reverse("people")
    assert client.get(url).url == "/login/?next=/people/"
    assert client.get(url, headers={"X-Requested-With": "fetch"}).status_code == 401
    for page, back in [("http://testserver/runs/?page=2", "/runs/%3Fpage%3D2"), ("https://elsewhere.example/x", "/")]:
        response = client.get(url, headers={"HX-Request": "true", "HX-Current-URL": page})
        assert response["HX-Redirect"] == f"/login/?next={back}"


def test_signed_in_pages_are_not_cached_unless_the_view_says_so(lead, client_of, rf):
    assert client_of(lead).get(reverse("people"))["Cache-Control"] == "private, no-store"
    request = rf.get("/")
    request.user = lead
    middleware = LoginRequiredMiddleware(lambda _: HttpResponse(headers={"Cache-Control": "private, max-age=60"}))
    assert middleware(request)["Cache-Control"] == "private, max-age=60"
