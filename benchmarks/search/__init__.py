"""Search over transcripts. The index narrows the field, and every hit shown is confirmed in the record itself."""
