"""Who may reach each URL, by name. A new URL needs its name here, and a new path parameter a value in `world.py`."""

PUBLIC = {"health", "login", "logout", "join", "password_reset", "api:openapi-json", "api:openapi-view", "api:api-root"}
SIGNED_IN = {"home", "queues", "password_change", "tokens", "api:me", "api:queues"}
OWN_WORK = {
    "queue",
    "resume",
    "review",
    "review_part",
    "label",
    "skip",
    "token_revoke",
    *("api:queue_items", "api:queue_item", "api:label"),
}
"""Only for the annotator whose queue it is. Anyone else is told that it does not exist."""
LEADS = {
    *("people", "events", "link_revoke", "person_role", "person_reset", "person_deactivate", "person_reactivate"),
    *("runs", "run", "provenance", "original", "trajectory", "trajectory_part"),
    *("audits", "audit_new", "audit", "audit_close", "items", "item", "item_reopen", "causes", "demo"),
    *("audit_forecast", "audit_extend", "annotators"),
    *("next_dispute", "next_root_cause", "audit_report", "run_report", "run_tables"),
    *("upload", "run_settings", "run_archive", "run_delete"),
    *("run_export", "export_download"),
    *("launch", "run_again", "retry", "rescore"),
    *("examine", "jobs", "job", "job_cancel", "job_resume"),
    *("search", "search_excerpt"),
    *("errata", "errata_download", "erratum", "run_errata", "trajectory_erratum"),
    *("run_judge", "judge_calls"),
    *("report_download", "run_ranking", "judge_rulings", "across", "leaderboard"),
    *("cargo_comparisons", "cargo_compare", "cargo_comparison", "run_model_labels"),
    *("cargo", "golden", "golden_item", "golden_download", "run_cargo", "cargo_judged", "cargo_trace"),
    *("api:golden_sets", "api:push_golden", "api:golden", "api:run_cargo"),
    *("variance", "repeat_groups", "compare", "side_by_side", "api:variance", "api:compare"),
    *("api:runs", "api:run", "api:entries", "api:trajectory", "api:trajectory_verdicts", "api:verdicts"),
    *("api:audits", "api:audit", "api:items", "api:labels", "api:rulings", "api:report", "api:jobs", "api:job"),
    *("api:search", "api:push_run", "api:push_verdicts", "api:push_labels"),
}
"""For leads or admins: every annotator is refused."""

QUERIES = {
    "review_part": [
        *(f"show={part}" for part in ("policy", "tools", "reference", "verdicts")),
        *(f"step=m1c0&show={way}" for way in ("", "raw", "onward", "download", "raw&more")),
    ],
    "api:queue_items": ["unlabelled=true", "limit=1", "after=1&limit=1"],
    "api:search": ["q=cancel"],
    "export_download": ["table=labels"],
    "item": ["names=1"],
    "search": ["q=order"],
    "search_excerpt": ["q=order&step=m1c0"],
}
"""Query strings that make a URL show something else. Each is walked too."""
