import pytest
from django.test import Client


@pytest.fixture
def client_of():
    def signed_in(user):
        client = Client()
        client.force_login(user, backend="harnesslab.accounts.sessions.ModelBackend")
        return client

    return signed_in
