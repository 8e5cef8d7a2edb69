"""`fencer`: a hand-written duellist that reads what its enemy has declared."""
