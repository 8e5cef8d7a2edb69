"""The protocol that takes records from engines to the recorder, over a broker that may lose them.

An engine numbers its records, and keeps each until the recorder confirms its commit. The
recorder stores them strictly in order, because later changes to memory overwrite earlier ones.
It drops a record that comes before its turn, and so only one recorder may serve a queue.

Resending on a timer would fill the queue while the recorder is away. Instead, an engine that is
kept waiting, and hears the recorder's status, puts a probe in the queue. Whatever went before
the probe and is still unconfirmed when it comes back was lost, and is sent again.
"""
