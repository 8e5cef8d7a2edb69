"""Throw-away brokers and databases, started on loopback from installed programs."""

from vbattle_arena.launchers.brokers import ActiveMQ, RabbitMQ, any_broker
from vbattle_arena.launchers.databases import MariaDB, PostgreSQL
from vbattle_arena.launchers.programs import MissingProgramError
from vbattle_arena.launchers.server import Server, free_port

__all__ = [
    "ActiveMQ",
    "MariaDB",
    "MissingProgramError",
    "PostgreSQL",
    "RabbitMQ",
    "Server",
    "any_broker",
    "free_port",
]
