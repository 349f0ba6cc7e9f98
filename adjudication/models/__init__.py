from adjudication.models.audits import Audit, Design, Guideline, Item, State, Stratum
from adjudication.models.labels import Assignment, Label, Queue
from adjudication.models.rulings import CustomCause, Diagnosis, Ruling

__all__ = [
    "Assignment",
    "Audit",
    "CustomCause",
    "Design",
    "Diagnosis",
    "Guideline",
    "Item",
    "Label",
    "Queue",
    "Ruling",
    "State",
    "Stratum",
]
