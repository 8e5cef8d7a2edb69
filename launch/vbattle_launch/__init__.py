"""Starts other programs: processes, servers and containers. It knows nothing of battles."""
