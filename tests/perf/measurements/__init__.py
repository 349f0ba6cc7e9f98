"""A measurement takes a loaded product, a browser and the options, and returns samples by table row."""

from tests.perf.measurements import (
    export,
    first_load,
    footprint,
    importing,
    listing,
    search,
    server_time,
    start,
    submit,
)

# In running order: storage is read before any label is given, and memory after use but before the export swells it.
MEASUREMENTS = {
    "import": importing.measure,
    "jobs": importing.measure_jobs,
    "storage": footprint.measure_storage,
    "submit": submit.measure,
    "server": server_time.measure,
    "first-load": first_load.measure,
    "list": listing.measure,
    "search": search.measure,
    "memory": footprint.measure_memory,
    "export": export.measure,
    "start": start.measure,
}
