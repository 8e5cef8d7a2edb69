"""The embedded STOMP endpoint, through which a run reaches its minds when it has no broker.

`server` owns the sockets and is the engine's Transport. A `session` speaks STOMP with one client,
and `websocket` unwraps it for a browser. A `seat` is one mind's login and request queue.
"""
