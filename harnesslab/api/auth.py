"""Only a token opens the API, never a session, so no other site can make a browser call it."""

from django.http import HttpRequest
from ninja.errors import HttpError
from ninja.security import HttpBearer

from harnesslab.accounts.models import User
from harnesslab.accounts.tokens import use_token


class AnyToken(HttpBearer):
    openapi_description = "Anyone's token"

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if user := use_token(token.strip()):
            request.user = user
        return user


class LeadToken(AnyToken):
    """Runs before anything is looked up or read, so a refusal never reveals that an id exists."""

    openapi_description = "A lead's or an admin's token"

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        user = super().authenticate(request, token)
        if user and not user.is_lead:
            raise HttpError(403, "This is for leads and admins.")
        return user
