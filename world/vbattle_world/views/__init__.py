"""What a team knows of a battle, and what its minds are shown of that."""
