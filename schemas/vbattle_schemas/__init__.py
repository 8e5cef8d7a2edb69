"""Files, records and messages, and the interfaces that connect the other parts."""
