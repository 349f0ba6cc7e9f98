"""What people found wrong with a benchmark's cases, and the scores that follow."""
