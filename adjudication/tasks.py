"""Importing a job kind here makes it known to workers."""

import adjudication.actions.model_labels  # noqa: F401
