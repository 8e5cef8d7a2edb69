"""One battle: its rules, objectives and maps."""
