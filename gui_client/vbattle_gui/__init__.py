"""The server behind the viewer's page."""
