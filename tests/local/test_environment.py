from pathlib import Path

import pytest

from harnesslab.errors import Refusal
from harnesslab.local import environment
from harnesslab.local.home import Home

HOME = Home(Path("/data"))


@pytest.mark.parametrize(
    ("typed", "origin", "host"),
    [
        (" HTTPS://Lab.Example:443/ ", "https://lab.example", "lab.example"),
        ("http://lab.example:8000", "http://lab.example:8000", "lab.example"),
        ("http://[::1]:8080", "http://[::1]:8080", "[::1]"),
    ],
)
def test_the_public_address_becomes_an_origin(typed, origin, host):
    assert environment.public_origin(typed) == origin
    assert environment.host_name(origin) == host


@pytest.mark.parametrize("typed", ["lab.example", "https://", "https://lab.example/lab", "http://lab.example:x"])
def test_an_unusable_public_address_is_refused(typed):
    with pytest.raises(Refusal, match="HARNESSLAB_URL"):
        environment.public_origin(typed)


@pytest.mark.parametrize("typed", ["mysql://db/lab", "postgres://db", "postgres://u:1/b@db/lab", "postgres://db:x/lab"])
def test_an_unusable_database_address_is_refused(typed):
    with pytest.raises(Refusal, match="DATABASE_URL"):
        environment.database_settings(typed, HOME)


def test_database_options_are_kept():
    parsed = environment.database_settings("postgresql://lab:p%40ss@db:6432/runs?sslmode=require", HOME)
    assert (parsed["PASSWORD"], parsed["PORT"], parsed["OPTIONS"]["sslmode"]) == ("p@ss", 6432, "require")


def test_broker_addresses():
    assert environment.broker_url("", HOME) == "redis+socket:///data/run/broker.sock"
    assert environment.broker_url("unix:///run/redis.sock", HOME) == "redis+socket:///run/redis.sock"
    assert environment.broker_url("rediss://:a%2Fb@broker/1", HOME) == "rediss://:a%2Fb@broker/1"


@pytest.mark.parametrize("typed", ["broker:6379", "redis://", "redis://:a/b@broker/0", "redis://broker/lab"])
def test_an_unusable_broker_address_is_refused(typed):
    with pytest.raises(Refusal, match="REDIS_URL"):
        environment.broker_url(typed, HOME)


@pytest.mark.parametrize("typed", ["0", "65", "two"])
def test_a_process_count_has_limits(monkeypatch, typed):
    monkeypatch.setenv("HARNESSLAB_WEB_WORKERS", typed)
    with pytest.raises(Refusal, match="from 1 to 64"):
        environment.count_from_environment("HARNESSLAB_WEB_WORKERS", 2)
