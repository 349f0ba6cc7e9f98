"""Asks every URL of the site in every way, undoing each request before the next."""

import re
from copy import deepcopy
from itertools import product
from typing import NamedTuple

from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from harnesslab.accounts.tokens import create_token
from harnesslab.api import URLCONF
from tests.blindness.access import QUERIES

LABEL = {"value": "fail", "note": "Changed.", "submission": "5c1a0e3e-8a0c-4a57-9d0e-0f6f3f1f7a11"}
WAYS = {
    "GET": lambda client, url: client.get(url),
    "GET by script": lambda client, url: client.get(url, headers={"X-Requested-With": "fetch"}),
    "POST": lambda client, url: client.post(url, {"version": 0}),
    "POST as JSON": lambda client, url: client.post(url, LABEL, content_type="application/json"),
}
_CSRF_TOKEN = re.compile(r'(name="csrfmiddlewaretoken" value=")\w+')


class Reply(NamedTuple):
    status: int
    headers: dict
    body: str


def routes(patterns=None, prefix="", inherited=()):
    """Each URL's name, with its namespace, and its path parameters. One without a name goes by its pattern."""
    for one in get_resolver(URLCONF).url_patterns if patterns is None else patterns:
        parameters = (*inherited, *one.pattern.regex.groupindex)
        if isinstance(one, URLResolver):
            yield from routes(one.url_patterns, f"{prefix}{one.namespace}:" if one.namespace else prefix, parameters)
        else:
            yield prefix + (one.name or str(one.pattern)), parameters


def visitor(user):
    """Has a session for the pages and a token for the API."""
    if not user:
        return Client()
    client = Client(headers={"Authorization": f"Bearer {create_token(user, user, 'walk')[1]}"})
    client.force_login(user)
    return client


def walk(client, *value_sets, only=None):
    """Replies, by the URL's name, the way of asking and the address."""
    replies = {}
    for (name, parameters), values in product(routes(), value_sets):
        if only is None or name in only:
            path = reverse(name, URLCONF, kwargs={parameter: values[parameter] for parameter in parameters})
            for url, way in product([path, *(f"{path}?{query}" for query in QUERIES.get(name, ()))], WAYS):
                if (name, way, url) not in replies:
                    replies[name, way, url] = _ask(client, way, url)
    return replies


def _ask(client, way, url):
    cookies = deepcopy(client.cookies)
    with transaction.atomic():
        response = WAYS[way](client, url)
        body = response.getvalue().decode()
        transaction.set_rollback(True)
    client.cookies = cookies
    headers = {name: value for name, value in response.items() if name != "Expires"}
    return Reply(response.status_code, headers, _CSRF_TOKEN.sub(r"\1", body))
