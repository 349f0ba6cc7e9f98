"""The one client for every judge and agent. Importing it does not load the SDK; the first `Client` does."""
