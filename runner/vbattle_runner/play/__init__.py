"""Playing the battles of one series."""
