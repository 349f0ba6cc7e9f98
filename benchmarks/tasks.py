"""Importing a job kind here makes it known to workers."""

import benchmarks.actions.examining
import benchmarks.actions.judging
import benchmarks.actions.retrying
import benchmarks.actions.uploads.job
import benchmarks.cargo_bench.job
import benchmarks.search.indexing  # noqa: F401
