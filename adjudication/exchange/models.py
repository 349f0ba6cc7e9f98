from django.db import models
from django.db.models import F, OuterRef, Subquery
from django.db.models.functions import Coalesce


class Signature(models.Model):
    """Who made a row that came from another site. They have a name here, and no account."""

    field = models.TextField(help_text="As in adjudication.Ruling.created_by")
    row = models.BigIntegerField()
    name = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["field", "row"], name="one_signature_each")]


def signed_field(model: type[models.Model], field: str) -> str:
    return f"{model._meta.label}.{field}"


def person_name(model: type[models.Model], field: str = "created_by") -> Coalesce:
    """For a query of `model`: the name of the person in that field, whether they have an account or only signed."""
    signed = Signature.objects.filter(field=signed_field(model, field), row=OuterRef("pk")).values("name")
    return Coalesce(F(f"{field}__username"), Subquery(signed), output_field=models.TextField())
