"""τ²-bench and the original τ-bench, which share their domains and tools."""
