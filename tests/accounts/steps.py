"""What a person does in the browser."""

from django.test import Client
from django.urls import reverse

from tests.conftest import PASSWORD

NEW_PASSWORD = "a quite different phrase"


def sign_in(username, password=PASSWORD, **request):
    return Client().post(reverse("login"), {"username": username, "password": password}, **request)


def is_signed_in(client):
    return client.get(reverse("password_change")).status_code == 200


def join(path, username="newcomer", password=PASSWORD):
    return Client().post(path, {"username": username, "password1": password, "password2": password})


def new_password(password=NEW_PASSWORD):
    return {"new_password1": password, "new_password2": password}


def lock_out(username):
    return [sign_in(username, "wrong") for _ in range(5)][-1]
