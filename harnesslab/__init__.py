"""The site and its foundations."""
