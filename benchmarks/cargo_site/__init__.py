"""CARGO on the site: golden sets, judging jobs, and their pages. The judge itself is `benchmarks.cargo`."""
