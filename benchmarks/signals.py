from django.dispatch import Signal

labels_found = Signal()
"""A file holds what people said. Sent inside the import's transaction, with `user`.

From `Run`, with `run` and `labels`, a list of (trajectory id, Label record): receivers return how many were new.
From `SourceFile`, with `file`, an export: receivers import all of it and return an `Imported` for each run.
"""
