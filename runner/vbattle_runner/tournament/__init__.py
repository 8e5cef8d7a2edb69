"""Loading and validating a tournament, and turning it into the setups of its battles."""
