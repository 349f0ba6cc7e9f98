"""Importing a job kind here makes it known to workers."""

import benchmarks.cargo_site.job  # noqa: F401
