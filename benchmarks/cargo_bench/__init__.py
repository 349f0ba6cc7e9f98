"""The comparison of CARGO judges as a job, with its pages. It has no models: a comparison is its job's result."""
