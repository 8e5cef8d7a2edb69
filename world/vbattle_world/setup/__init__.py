"""A battle's setup, compiled into the numbers that the rules use."""
