"""`vbattle compare`: a sequential test between two minds."""
