"""Minds at the far end of a message broker, and the brokers themselves."""
