"""Launchers for other programs: processes, servers and containers. They know nothing of battles."""
