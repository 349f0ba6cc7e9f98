import pytest
from django.db import IntegrityError, connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from harnesslab.accounts import actions
from harnesslab.accounts.models import Event, Role
from harnesslab.errors import Refusal
from tests.accounts.steps import is_signed_in, sign_in
from tests.conftest import person


@pytest.mark.parametrize("name", ["person_role", "person_reset", "person_deactivate", "person_reactivate"])
def test_only_admins_manage_people_and_a_refusal_hides_which_ids_exist(name, admin, lead, outsider, client_of):
    for client in map(client_of, (lead, outsider)):
        assert [client.post(reverse(name, args=[pk])).status_code for pk in (admin.pk, 10**9)] == [403, 403]
    assert client_of(admin).post(reverse(name, args=[10**30])).status_code == 404
    assert client_of(admin).get(reverse(name, args=[lead.pk])).status_code == 405


def test_who_sees_which_page(admin, lead, outsider, client_of):
    def statuses(name):
        return [client_of(user).get(reverse(name)).status_code for user in (admin, lead, outsider)]

    assert statuses("people") == [200, 200, 403]
    assert statuses("events") == [200, 403, 403]
    assert client_of(outsider).post(reverse("link_revoke", args=[1])).status_code == 403


def test_a_role_change_applies_to_the_next_request(admin, lead, client_of):
    session, url = client_of(lead), reverse("person_role", args=[lead.pk])
    assert "must be one of" in client_of(admin).post(url, {"role": "owner"}, follow=True).text
    client_of(admin).post(url, {"role": "annotator"})
    assert session.get(reverse("people")).status_code == 403


def test_deactivation_ends_sessions_for_good_and_can_be_undone(admin, outsider, client_of):
    active, dormant = client_of(outsider), client_of(outsider)
    client_of(admin).post(reverse("person_deactivate", args=[outsider.pk]))
    assert not is_signed_in(active)
    assert sign_in("outsider").status_code == 200
    with pytest.raises(Refusal, match="deactivated"):
        actions.start_reset(admin, outsider)
    client_of(admin).post(reverse("person_reactivate", args=[outsider.pk]))
    assert not is_signed_in(dormant)
    assert is_signed_in(sign_in("outsider").client)


def test_the_last_active_admin_stays(admin, client_of):
    other, client = person("other", Role.ADMIN), client_of(admin)
    actions.deactivate(admin, other)
    for name in ("person_role", "person_deactivate"):
        assert "only admin" in client.post(reverse(name, args=[admin.pk]), {"role": "lead"}, follow=True).text
    assert "your own password" in client.post(reverse("person_reset", args=[admin.pk]), follow=True).text
    actions.reactivate(admin, other)
    actions.change_role(admin, admin, Role.LEAD)
    assert not admin.is_admin


def test_the_database_refuses_a_name_that_differs_only_in_case(lead):
    with pytest.raises(IntegrityError):
        person("Lead")


def test_events_are_shown_as_text_and_cannot_be_changed(admin, lead, client_of):
    actions.change_role(admin, lead, Role.ANNOTATOR)
    actions.log_event(None, "imported", "<script>")
    page = client_of(admin).get(reverse("events")).text
    assert page.index("&lt;script&gt;") < page.index("lead from lead to annotator")
    for tamper in (lambda: Event.objects.update(detail=""), Event.objects.all().delete):
        with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
            tamper()


@pytest.mark.parametrize("name", ["people", "events"])
def test_query_counts_do_not_grow(name, admin, client_of):
    client, counts = client_of(admin), []
    for batch in ("a", "bcdef"):
        for username in batch:
            actions.start_reset(admin, person(username))
        with CaptureQueriesContext(connection) as queries:
            client.get(reverse(name))
        counts.append(len(queries))
    assert counts[0] == counts[1]
