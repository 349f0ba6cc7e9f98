from django.urls import path

from benchmarks.analysis import compare_views, variance_views

urlpatterns = [
    path("runs/variance/", variance_views.variance, name="variance"),
    path("runs/groups/", variance_views.repeat_groups, name="repeat_groups"),
    path("runs/compare/", compare_views.compare, name="compare"),
    path(
        "runs/<int:run_id>/trajectories/<int:trajectory_id>/beside/<int:run_b>/<int:trajectory_b>/",
        compare_views.side_by_side,
        name="side_by_side",
    ),
]
