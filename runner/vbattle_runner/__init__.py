"""One tournament: loading it, seating its minds, and playing its battles here or in workers."""
