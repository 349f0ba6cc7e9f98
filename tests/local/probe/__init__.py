"""An app with nothing but tasks, for testing the workers."""
