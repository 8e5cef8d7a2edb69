"""Messaging: transports, the protocols of minds, viewers and the recorder, and broker set-up."""
