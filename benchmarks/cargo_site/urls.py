from django.urls import path

from benchmarks.cargo_site.views import abstentions, golden, judging, traces

urlpatterns = [
    path("cargo/", golden.golden_sets, name="cargo"),
    path("cargo/golden/<int:golden_id>/", golden.golden, name="golden"),
    path("cargo/golden/<int:golden_id>/item/", golden.golden_item, name="golden_item"),
    path("cargo/golden/<int:golden_id>/download/", golden.golden_download, name="golden_download"),
    path("runs/<int:run_id>/cargo/", judging.run_cargo, name="run_cargo"),
    path("cargo/judged/<int:evaluation_id>/", abstentions.judged, name="cargo_judged"),
    path("cargo/judged/<int:evaluation_id>/<int:trajectory_id>/", traces.trace, name="cargo_trace"),
]
