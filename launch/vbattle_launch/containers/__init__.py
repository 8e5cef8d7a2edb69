"""Minds that are container images.

Each has two containers. Its *sidecar* has no network but loopback, where it accepts connections and
tunnels them to this process over its standard streams. The mind joins the sidecar's network and
process namespaces. So it can reach nothing else, and it dies with the sidecar, which exits as soon
as this process does.
"""
