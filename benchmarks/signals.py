from django.dispatch import Signal

labels_found = Signal()
"""Sent inside an import's transaction with `run`, `user` and `labels`, a list of (trajectory id, Label record).

Receivers return how many of the labels were new.
"""
