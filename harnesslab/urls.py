from inspect import unwrap

from django.urls import include, path
from django.views.defaults import permission_denied

from harnesslab.health import health

# Without its CSRF decorator, which would read the whole body of a refused upload.
handler403 = unwrap(permission_denied)
handler500 = "harnesslab.middleware.server_error"

urlpatterns = [
    path("health/", health, name="health"),
    path("", include("harnesslab.accounts.urls")),
    path("", include("harnesslab.jobs.urls")),
    path("", include("benchmarks.urls")),
    path("", include("benchmarks.analysis.urls")),
    path("", include("benchmarks.cargo_bench.urls")),
    path("", include("benchmarks.errata.urls")),
    path("", include("benchmarks.cargo_site.urls")),
    path("", include("adjudication.urls")),
]
