"""The built-in minds."""
