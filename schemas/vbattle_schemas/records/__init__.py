"""The models of what a run stores."""
