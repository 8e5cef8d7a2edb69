"""Local brokers and PostgreSQL, started on loopback from installed programs."""

from vbattle_launch.process import MissingProgramError
from vbattle_launch.servers.brokers import ActiveMQ, RabbitMQ
from vbattle_launch.servers.postgresql import PostgreSQL
from vbattle_launch.servers.server import Server, free_port

__all__ = [
    "ActiveMQ",
    "MissingProgramError",
    "PostgreSQL",
    "RabbitMQ",
    "Server",
    "free_port",
]
