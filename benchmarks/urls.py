from django.urls import path

from benchmarks.views import judging, launching, run_settings, runs, search, trajectories, uploads

urlpatterns = [
    path("runs/", runs.runs, name="runs"),
    path("runs/<int:run_id>/", runs.run, name="run"),
    path("runs/upload/", uploads.upload, name="upload"),
    path("jobs/launch/", launching.launch, name="launch"),
    path("runs/<int:run_id>/again/", launching.run_again, name="run_again"),
    path("runs/<int:run_id>/retry/", launching.retry, name="retry"),
    path("runs/<int:run_id>/rescore/", launching.rescore, name="rescore"),
    path("runs/<int:run_id>/settings/", run_settings.run_settings, name="run_settings"),
    path("runs/<int:run_id>/archive/", run_settings.run_archive, name="run_archive"),
    path("runs/<int:run_id>/examine/", runs.examine, name="examine"),
    path("runs/<int:run_id>/provenance/", runs.provenance, name="provenance"),
    path("runs/<int:run_id>/originals/<int:file_id>/", runs.original, name="original"),
    path("runs/<int:run_id>/trajectories/<int:trajectory_id>/", trajectories.trajectory, name="trajectory"),
    path("runs/<int:run_id>/trajectories/<int:trajectory_id>/calls/", judging.judge_calls, name="judge_calls"),
    path("runs/<int:run_id>/judge/", judging.run_judge, name="run_judge"),
    path("trajectories/<int:trajectory_id>/part/", trajectories.trajectory_part, name="trajectory_part"),
    path("trajectories/<int:trajectory_id>/excerpt/", search.excerpt, name="search_excerpt"),
    path("search/", search.everywhere, name="search"),
]
