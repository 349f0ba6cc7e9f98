from django.apps import AppConfig


class AdjudicationConfig(AppConfig):
    name = "adjudication"

    def ready(self) -> None:
        from adjudication.actions.imported import on_labels_found
        from adjudication.exchange.restoring import on_export_found
        from benchmarks.formats.reading import SourceFile
        from benchmarks.models import Run
        from benchmarks.signals import labels_found

        labels_found.connect(on_labels_found, sender=Run)
        labels_found.connect(on_export_found, sender=SourceFile)
