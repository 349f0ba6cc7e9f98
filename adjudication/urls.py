from django.urls import path

from adjudication.views import across, audits, causes, demo, exports, items, purging, reports, review
from adjudication.views.model_labels import run_model_labels
from adjudication.views.tables import run_tables

urlpatterns = [
    path("", review.home, name="home"),
    path("review/", review.queues, name="queues"),
    path("review/<int:queue_id>/", review.queue, name="queue"),
    path("review/<int:queue_id>/next/", review.resume, name="resume"),
    path("review/<int:queue_id>/<int:position>/", review.review, name="review"),
    path("review/<int:queue_id>/<int:position>/part/", review.review_part, name="review_part"),
    path("review/<int:queue_id>/<int:position>/label/", review.label, name="label"),
    path("review/<int:queue_id>/<int:position>/skip/", review.skip, name="skip"),
    path("audits/", audits.audits, name="audits"),
    path("audits/new/", audits.audit_new, name="audit_new"),
    path("audits/new/forecast/", audits.audit_forecast, name="audit_forecast"),
    path("audits/<int:audit_id>/extend/", audits.audit_extend, name="audit_extend"),
    path("audits/<int:audit_id>/annotators/", audits.annotators, name="annotators"),
    path("audits/causes/", causes.causes, name="causes"),
    path("audits/<int:audit_id>/", audits.audit, name="audit"),
    path("audits/<int:audit_id>/close/", audits.audit_close, name="audit_close"),
    path("audits/<int:audit_id>/items/", audits.items, name="items"),
    path("audits/<int:audit_id>/next-dispute/", items.next_dispute, name="next_dispute"),
    path("audits/<int:audit_id>/next-root-cause/", items.next_root_cause, name="next_root_cause"),
    path("audits/<int:audit_id>/report/", reports.audit_report, name="audit_report"),
    path("audits/items/<int:item_id>/", items.item, name="item"),
    path("audits/items/<int:item_id>/reopen/", items.item_reopen, name="item_reopen"),
    path("runs/<int:run_id>/report/", reports.run_report, name="run_report"),
    path("runs/<int:run_id>/report/download/", reports.report_download, name="report_download"),
    path("runs/<int:run_id>/ranking/", reports.run_ranking, name="run_ranking"),
    path("runs/<int:run_id>/ranking/judge/", reports.judge_rulings, name="judge_rulings"),
    path("across/", across.across, name="across"),
    path("leaderboard/", across.leaderboard, name="leaderboard"),
    path("runs/<int:run_id>/delete/", purging.run_delete, name="run_delete"),
    path("runs/<int:run_id>/tables/", run_tables, name="run_tables"),
    path("runs/<int:run_id>/model-labels/", run_model_labels, name="run_model_labels"),
    path("runs/<int:run_id>/export/", exports.run_export, name="run_export"),
    path("export/", exports.download, name="export_download"),
    path("demo/", demo.demo, name="demo"),
]
