"""Background work. Postgres owns it, and a Celery message only says which job to look at."""
