"""CARGO: judges production answers against the live case, with a golden set as examples of procedure."""
