"""The models of the files that users write, and that vBattle writes for them."""
