"""Both ends of the mind protocol, which docs/reference/protocol.md specifies.

In the engine, a `RemoteMind` plays each role. The roles of one remote name share a `Channel`, which
sends the turns that its `TurnBuilder` gathers. A `ChannelLoop` connects the channels to the broker.
In a Python mind's process, a `MindClient` answers the turns, with a `RunSession` for each run.
"""
