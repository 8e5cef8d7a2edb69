"""The models of vBattle's files, records and messages, and the interfaces between packages."""
