from django.urls import path

from harnesslab.accounts.views import credentials, people, tokens

urlpatterns = [
    path("login/", credentials.login, name="login"),
    path("logout/", credentials.logout, name="logout"),
    path("join/<slug:token>/", credentials.join, name="join"),
    path("reset/<slug:token>/", credentials.password_reset, name="password_reset"),
    path("password/", credentials.password_change, name="password_change"),
    path("tokens/", tokens.tokens, name="tokens"),
    path("tokens/<int:token_id>/revoke/", tokens.revoke, name="token_revoke"),
    path("people/", people.people, name="people"),
    path("people/events/", people.events, name="events"),
    path("people/links/<int:link_id>/revoke/", people.revoke_link, name="link_revoke"),
    path("people/<int:user_id>/role/", people.change_role, name="person_role"),
    path("people/<int:user_id>/reset/", people.reset, name="person_reset"),
    path("people/<int:user_id>/deactivate/", people.deactivate, name="person_deactivate"),
    path("people/<int:user_id>/reactivate/", people.reactivate, name="person_reactivate"),
]
