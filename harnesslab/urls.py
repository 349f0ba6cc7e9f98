from django.urls import include, path

from harnesslab.health import health

urlpatterns = [
    path("health/", health, name="health"),
    path("", include("harnesslab.accounts.urls")),
    path("", include("harnesslab.jobs.urls")),
    path("", include("benchmarks.urls")),
    path("", include("adjudication.urls")),
]
