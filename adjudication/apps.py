from django.apps import AppConfig


class AdjudicationConfig(AppConfig):
    name = "adjudication"

    def ready(self) -> None:
        from adjudication.actions.imported import on_labels_found
        from benchmarks.signals import labels_found

        labels_found.connect(on_labels_found)
