"""Scripts that run under a harness's own Python, and so import nothing from this project."""
