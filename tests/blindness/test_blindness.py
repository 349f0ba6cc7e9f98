"""No URL tells an annotator a verdict, another's label, the model's name or the reference answer."""

import pytest

from adjudication.models import Audit
from harnesslab.accounts.tokens import create_token
from harnesslab.api.urls import api
from tests.benchmarks.conftest import own_storage  # noqa: F401
from tests.blindness.access import LEADS, OWN_WORK, PUBLIC, SIGNED_IN
from tests.blindness.walking import WAYS, routes, visitor, walk
from tests.blindness.world import CANARIES, REFERENCE, build_world
from tests.conftest import person


@pytest.fixture
def world(lead, scratch):
    return build_world(scratch, lead, person("assigned"))


def canaries_in(replies):
    texts = [f"{reply.headers}{reply.body}".lower() for reply in replies.values()]
    return {canary for canary in CANARIES if any(canary in text for text in texts)}


def test_every_url_is_classified_once():
    classified = [*PUBLIC, *SIGNED_IN, *OWN_WORK, *LEADS]
    assert sorted(name for name, _ in routes()) == sorted(classified), "Classify it in tests/blindness/access.py"


def test_the_walk_asks_with_every_method_that_the_api_takes():
    taken = {
        method.upper() for methods in api.get_openapi_schema(path_prefix="")["paths"].values() for method in methods
    }
    assert taken <= WAYS.keys()


def test_an_admins_walk_finds_every_canary(world, admin):
    """Otherwise, finding none as an annotator would prove nothing."""
    world.move_on()
    replies = walk(visitor(admin), world.parameters(0))
    assert canaries_in(replies) == CANARIES
    by_api = {key: reply for key, reply in replies.items() if key[0].startswith("api:")}
    assert canaries_in(by_api) >= CANARIES - {"canary-file", "canary-diagnosis"}
    answered = {name for (name, _, _), reply in by_api.items() if reply.status != 405}
    assert answered == {name for name, _, _ in by_api}, "Operations on one path must share a router"
    assert {reply.status for (name, _, _), reply in replies.items() if name in OWN_WORK} <= {404, 405}


@pytest.mark.parametrize("who", ["stranger", "unassigned", "assigned"])
def test_no_reply_holds_a_canary_or_changes_with_what_is_hidden(world, outsider, who):
    client = visitor({"stranger": None, "unassigned": outsider, "assigned": world.annotator}[who])
    values = [world.parameters(number) for number in range(3 if who == "assigned" else 1)]
    before = walk(client, *values)
    world.move_on()
    after = walk(client, *values)
    assert canaries_in(before) | canaries_in(after) == set()
    for (name, way, url), reply in after.items():
        assert reply == before[name, way, url], (way, url)
        if name in PUBLIC or (name.startswith("api:") and reply.status == 405):
            assert reply.status < 500, (way, url)
        elif who == "stranger":
            assert reply.status == 401 or reply.headers["Location"].startswith("/login/"), (way, url)
        elif name in LEADS:
            assert reply.status == 403, (way, url)
        elif name in OWN_WORK and who == "unassigned":
            assert reply.status in (404, 405), (way, url)
    if who != "stranger":
        reached = {name for (name, _, _), reply in after.items() if reply.status < 400}
        assert reached >= SIGNED_IN | (OWN_WORK if who == "assigned" else set())


def test_what_is_out_of_reach_looks_like_what_does_not_exist(world):
    client = visitor(world.annotator)
    real = world.parameters(0) | {"queue_id": world.audit.queues.get(annotator=world.colleagues[0]).pk}
    real["token_id"] = create_token(None, world.colleagues[0], "Theirs")[0].pk
    absent = dict.fromkeys(real, 10**9)
    replies = [list(walk(client, values, only=OWN_WORK | LEADS).values()) for values in (real, absent)]
    assert replies[0] == replies[1]


def test_opting_in_shows_the_reference_and_nothing_else(world):
    world.move_on()
    Audit.objects.update(show_reference=True)
    assert canaries_in(walk(visitor(world.annotator), world.parameters(0), only=OWN_WORK)) == REFERENCE


def test_a_lead_annotates_through_the_same_blind_pages(world):
    world.move_on()
    world.annotator.role = "lead"
    world.annotator.save()
    replies = walk(visitor(world.annotator), world.parameters(0), only=OWN_WORK | {"queues", "api:queues"})
    assert canaries_in(replies) == set()
    assert any("My own note." in reply.body for reply in replies.values())
