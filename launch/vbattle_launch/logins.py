"""A stack's random passwords, and the files that hand each to the service or seat that needs it."""

import json
import secrets
from collections.abc import Iterable
from pathlib import Path

from pydantic import RootModel

from vbattle_broker.config import activemq, rabbitmq, seat_settings
from vbattle_broker.config.settings import SERVICES_USER, Login
from vbattle_broker.connection_file import format_variables
from vbattle_schemas.errors import InputError
from vbattle_schemas.private_files import write_private
from vbattle_schemas.reading import read_document

# As docker-compose.yml's containers reach them.
_BROKER, _DATABASE = "broker:61613", "postgres:5432"


def kept_passwords(path: Path, names: Iterable[str]) -> dict[str, str]:
    """A password for each name: the one in the file, or else a new one. The file keeps no other."""
    old = read_document(path).validate(RootModel[dict[str, str]]).root if path.exists() else {}
    passwords = {name: old.get(name) or secrets.token_hex(16) for name in names}
    write_private(path, json.dumps(passwords, indent=2) + "\n")
    return passwords


def write_logins(
    folder: Path, broker: str, broker_port: int, database_port: int, *, is_shared: bool
) -> list[str]:
    """Write a subfolder of files for each kind of container, and return the seats' names.

    The seats are the folders in seats/. The ports are those that the host sees, for each host.env.
    Raises InputError unless `broker` is "rabbitmq" or "activemq".
    """
    if broker not in ("rabbitmq", "activemq"):
        raise InputError(f"--profile must be rabbitmq or activemq, not {broker!r}")
    names = sorted(path.name for path in folder.glob("seats/*/"))
    seats = kept_passwords(folder / "kept/seats.json", names)
    servers = kept_passwords(folder / "kept/servers.json", ["broker", "database"])

    logins = [Login(SERVICES_USER, servers["broker"])]
    if broker == "rabbitmq":
        configuration = rabbitmq.files(logins, seats=seats)
    else:
        configuration = activemq.files(logins, seats=seats, data="/tmp/data")
    files = {f"broker/{name}": text for name, text in configuration.items()}
    files["database/password"] = servers["database"]
    for file, broker_at, database_at in (
        ("connection.env", _BROKER, _DATABASE),
        ("host.env", f"127.0.0.1:{broker_port}", f"127.0.0.1:{database_port}"),
    ):
        urls = {
            "VBATTLE_BROKER": f"stomp://{SERVICES_USER}:{servers['broker']}@{broker_at}?seats=true",
            "VBATTLE_DB": f"postgresql://vbattle:{servers['database']}@{database_at}/vbattle",
        }
        files[f"services/{file}"] = format_variables(urls)
        for seat, password in seats.items():
            settings = seat_settings(broker, broker_at, seat, password)
            files[f"seats/{seat}/{file}"] = format_variables(settings)
    for name, text in files.items():
        write_private(folder / name, text, is_shared=is_shared)
    return names
