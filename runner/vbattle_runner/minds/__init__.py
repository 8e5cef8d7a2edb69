"""Making, seating, serving and saving the minds of a tournament."""
