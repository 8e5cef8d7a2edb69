"""The tabular learners: `q`, `phc`, `wolf` and `tersq`."""
