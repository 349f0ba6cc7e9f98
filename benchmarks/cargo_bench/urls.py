from django.urls import path

from benchmarks.cargo_bench import views

urlpatterns = [
    path("cargo/comparisons/", views.comparisons, name="cargo_comparisons"),
    path("cargo/comparisons/new/", views.compare, name="cargo_compare"),
    path("cargo/comparisons/<int:job_id>/", views.comparison, name="cargo_comparison"),
]
