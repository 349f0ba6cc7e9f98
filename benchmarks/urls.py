from django.urls import path

from benchmarks.views import runs, trajectories

urlpatterns = [
    path("runs/", runs.runs, name="runs"),
    path("runs/<int:run_id>/", runs.run, name="run"),
    path("runs/<int:run_id>/provenance/", runs.provenance, name="provenance"),
    path("runs/<int:run_id>/originals/<int:file_id>/", runs.original, name="original"),
    path("runs/<int:run_id>/trajectories/<int:trajectory_id>/", trajectories.trajectory, name="trajectory"),
    path("trajectories/<int:trajectory_id>/part/", trajectories.trajectory_part, name="trajectory_part"),
]
