"""Who sees whom, and what each team is told."""
