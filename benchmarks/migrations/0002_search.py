import django.db.models.deletion
from django.db import migrations, models

# A trigger sees every way in which a record can change, and holds no lock that an import or a deletion would wait for.
NOTE_CHANGES = """
CREATE FUNCTION note_search_backlog() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO benchmarks_searchbacklog (span, trajectories) SELECT id / 1024, count(*) FROM changed GROUP BY 1;
    RETURN NULL;
END $$;
CREATE TRIGGER search_added AFTER INSERT ON benchmarks_trajectory
    REFERENCING NEW TABLE AS changed EXECUTE FUNCTION note_search_backlog();
CREATE TRIGGER search_replaced AFTER UPDATE ON benchmarks_trajectory
    REFERENCING NEW TABLE AS changed EXECUTE FUNCTION note_search_backlog();
CREATE TRIGGER search_deleted AFTER DELETE ON benchmarks_trajectory
    REFERENCING OLD TABLE AS changed EXECUTE FUNCTION note_search_backlog();
INSERT INTO benchmarks_searchbacklog (span, trajectories) SELECT id / 1024, count(*) FROM benchmarks_trajectory GROUP BY 1;
"""


class Migration(migrations.Migration):
    dependencies = [
        ("benchmarks", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="SearchBacklog",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("span", models.BigIntegerField()),
                ("trajectories", models.IntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="SearchSegment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("span", models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="SearchBlock",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("first", models.BinaryField()),
                ("packed", models.BinaryField()),
                (
                    "segment",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="blocks",
                        to="benchmarks.searchsegment",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("segment", "first"), name="blocks_in_order")],
            },
        ),
        migrations.RunSQL([NOTE_CHANGES], "DROP FUNCTION note_search_backlog CASCADE"),
    ]
