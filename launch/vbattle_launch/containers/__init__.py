"""Minds that are container images.

Each has two containers. Its *hatch* has no network but loopback, where it takes connections and
passes them to this process over its standard streams. The mind joins the hatch's network and
process namespaces. So it can reach nothing else, and it dies with the hatch, which exits as soon
as this process does.
"""
