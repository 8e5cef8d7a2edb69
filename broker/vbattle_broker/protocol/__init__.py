"""Both ends of the mind protocol.

At the engine, a `RemoteMind` plays each role. Those of one remote name share a `Channel`, which
sends what their `TurnBuilder` has gathered, and a `Switchboard` joins the channels to the broker.
At the far end a `Host` answers turns, putting them to Python minds through a `Stand`.
"""
