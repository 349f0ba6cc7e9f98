from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("benchmarks", "0002_search")]

    operations = [migrations.AddField(model_name="run", name="archived_at", field=models.DateTimeField(null=True))]
