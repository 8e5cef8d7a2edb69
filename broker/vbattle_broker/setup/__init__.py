"""The text of each broker's configuration files, for launchers and containers alike."""
