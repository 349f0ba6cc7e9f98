"""Django's database sessions and sign-in, with the two reads of every request made cheap."""

from typing import Any

from django.contrib.auth import backends
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session

from harnesslab.accounts.models import User
from harnesslab.lookups import Lookup
from harnesslab.text import storable

_SESSION = Lookup("FROM django_session s WHERE session_key = %s AND expire_date > statement_timestamp()", s=Session)
_USER = Lookup("FROM accounts_user u WHERE id = %s AND is_active", u=User)


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        found = _SESSION.one(storable(self.session_key or ""))
        return self.decode(found[0].session_data) if found else super().load()


class ModelBackend(backends.ModelBackend):
    def get_user(self, user_id: Any) -> User | None:
        return next(iter(_USER.one(user_id)), None)
