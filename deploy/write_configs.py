"""Writes the brokers' files that docker-compose.yml mounts: python deploy/write_configs.py"""

from pathlib import Path

from vbattle_broker.config import activemq, rabbitmq
from vbattle_broker.config.settings import Login

LOGINS = [Login("vbattle", "vbattle")]


def configs() -> dict[Path, str]:
    brokers = {"rabbitmq": rabbitmq.files(LOGINS), "activemq": activemq.files(LOGINS)}
    return {
        Path(__file__).parent / broker / name: text
        for broker, files in brokers.items()
        for name, text in files.items()
    }


if __name__ == "__main__":
    for path, text in configs().items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
