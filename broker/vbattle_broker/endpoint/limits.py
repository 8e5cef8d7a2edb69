"""The limits of the embedded endpoint. docs/reference/limits.md states them."""

LOGIN_SECONDS = 10.0
"""A connection that has not logged in by then is closed."""
LOGIN_BYTES = 32 << 10
"""All that a connection may send before it has logged in."""
ANONYMOUS_CONNECTIONS = 64
"""Of those that have yet to log in. One more closes the oldest."""
SEAT_CONNECTIONS = 8
"""For each login. One more closes the oldest."""
SUBSCRIPTIONS = 8
"""On each connection."""

FRAMES_PER_SECOND = 200
"""For each login, beyond the frames that answer a message."""
FRAMES_PER_MESSAGE = 2
"""What each message entitles a mind to send in answer: a reply, and an ACK."""
BYTES_PER_SECOND = 64 << 20
"""For each login. A contest's entrant has `vbattle_broker.limits.BYTES_PER_SECOND`."""
WEBSOCKET_FRAME_BYTES = 2 << 10
"""What each WebSocket frame counts for, besides its payload."""
BURST_SECONDS = 1.0

UNREAD_BYTES = 256 << 20
"""A connection that leaves this much unread is closed."""
WAITING_MESSAGES = 64
"""For a seat with no subscriber. One more drops the oldest."""
