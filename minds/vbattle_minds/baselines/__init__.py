"""The baseline minds, `random` and `script`, which ignore the enemy."""
