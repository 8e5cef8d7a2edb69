"""The models of what is sent to and from minds and viewers."""
