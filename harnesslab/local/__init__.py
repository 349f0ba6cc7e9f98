"""Finds, starts and stops Postgres, the broker, web and worker."""
