import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True
    dependencies = [("benchmarks", "0004_findings")]
    operations = [
        migrations.CreateModel(
            name="GroupedRun",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="repeat_groups",
                        to="benchmarks.run",
                    ),
                ),
            ],
            options={"constraints": [models.UniqueConstraint(fields=("run", "name"), name="run_once_per_group")]},
        ),
    ]
