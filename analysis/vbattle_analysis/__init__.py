"""Tables and pictures made from stored results."""
