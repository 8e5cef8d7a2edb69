"""The after-action review of one battle."""
