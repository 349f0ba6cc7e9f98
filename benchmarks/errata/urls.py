from django.urls import path

from benchmarks.errata import views

urlpatterns = [
    path("errata/", views.errata, name="errata"),
    path("errata/download/", views.download, name="errata_download"),
    path("errata/case/", views.erratum, name="erratum"),
    path("runs/<int:run_id>/errata/", views.of_run, name="run_errata"),
    path("runs/<int:run_id>/trajectories/<int:trajectory_id>/erratum/", views.of_trajectory, name="trajectory_erratum"),
]
