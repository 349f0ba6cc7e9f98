"""The API's addresses, and the site's, to which its reference page links."""

from django.contrib.auth.decorators import login_not_required
from django.urls import path
from ninja import NinjaAPI

from harnesslab import urls
from harnesslab.api import ROOT
from harnesslab.api.auth import LeadToken
from harnesslab.api.errors import handle_errors
from harnesslab.api.reference import Reference

ROUTERS = [
    "benchmarks.api.reading.router",
    "benchmarks.api.searching.router",
    "benchmarks.analysis.api.router",
    "benchmarks.api.pushing.router",
    "benchmarks.cargo_site.api.router",
    "adjudication.api.pushing.router",
    "adjudication.api.audits.router",
    "adjudication.api.review.router",
    "harnesslab.api.operations.router",
]

api = NinjaAPI(
    title="Harness Lab API",
    version="1",
    description=(
        "Send a token in the header `Authorization: Bearer TOKEN`. A list comes as `items` and `next`, the address of "
        "its following page. An error is a 4xx status with one sentence in `detail`."
    ),
    urls_namespace="api",
    auth=LeadToken(),  # an operation is closed to annotators unless it says otherwise
    docs=Reference(),
)
handle_errors(api)
for router in ROUTERS:
    api.add_router("", router)

_routes = path(ROOT.lstrip("/"), api.urls)
for _route in _routes.url_patterns:
    login_not_required(_route.callback)  # type: ignore[type-var]
handler500 = "harnesslab.middleware.server_error"
urlpatterns = [_routes, *urls.urlpatterns]
