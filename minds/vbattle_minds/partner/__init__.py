"""`partner`: a commander that models its ally, recruits to suit it, and comes to its defence.

It reads only what the manual gives every commander, so a user's own can take its place.
"""
