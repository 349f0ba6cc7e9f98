from adjudication.models.audits import Audit, Guideline, Item, State
from adjudication.models.labels import Assignment, Label, Queue
from adjudication.models.rulings import CustomCause, Diagnosis, Ruling

__all__ = ["Assignment", "Audit", "CustomCause", "Diagnosis", "Guideline", "Item", "Label", "Queue", "Ruling", "State"]
