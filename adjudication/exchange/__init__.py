"""Export to JSON Lines and CSV, and the import of an export. `catalogue.py` lists what travels."""
