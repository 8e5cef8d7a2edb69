"""One module for each change to the tables. A released one is never edited."""
