"""What gives verdicts of our own."""
