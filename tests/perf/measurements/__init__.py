"""A measurement takes a product, a browser and the options, and returns samples by table row."""

from tests.perf.measurements import first_load, importing, server_time, start, submit

# In running order: importing comes first, since it starts the product afresh.
MEASUREMENTS = {
    "import": importing.measure,
    "submit": submit.measure,
    "server": server_time.measure,
    "first-load": first_load.measure,
    "start": start.measure,
}
