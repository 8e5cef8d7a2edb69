"""The TLS proxy of `vbattle contest enter`, for an entrant's program that cannot speak TLS."""

import asyncio
import logging
import os
import signal
import ssl
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any

from vbattle_broker.transport import BrokerAddress
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.reading import printable

log = logging.getLogger(__name__)

_CONNECT_SECONDS = 10
_EXIT_SECONDS = 5
_CHUNK_BYTES = 1 << 16


async def run_behind_proxy(
    connection: Mapping[str, str], command: Sequence[str], stop_signals: Iterable[int]
) -> None:
    """Run a program until it exits, or until one of the signals arrives.

    The program gets the variables of a connection file, but with the proxy's loopback port as its
    broker, and logs in by itself. Raises VBattleError if the program fails, or if the broker has
    the wrong certificate.
    """
    address = BrokerAddress.parse(connection["VBATTLE_BROKER"])
    proxy = _TlsProxy(address)
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in stop_signals:  # A KeyboardInterrupt could land in any task.
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    with closing(await asyncio.start_server(proxy.accept, "127.0.0.1", 0)) as server:
        port = server.sockets[0].getsockname()[1]
        local = replace(
            address, scheme="stomp", host="127.0.0.1", port=port, ca_file=None, certificate=None
        )
        program = await _start(command, {**connection, "VBATTLE_BROKER": local.stomp_url})
        endings: list[asyncio.Future[Any]] = [proxy.refusal]
        endings += [asyncio.create_task(program.wait()), asyncio.create_task(stop.wait())]
        await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
        await _stop(program)
    if proxy.refusal.done():
        raise VBattleError(proxy.refusal.result())
    if program.returncode and not stop.is_set():
        raise VBattleError(f"{printable(command[0])} exited with status {program.returncode}")


class _TlsProxy:
    """A TLS proxy, which forwards each plain connection from the mind to the broker."""

    def __init__(self, address: BrokerAddress) -> None:
        self.refusal: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        """The error message, once the broker has shown a wrong certificate."""
        self._address, self._tls = address, address.tls_context()
        self._status = ""
        self._connections: set[asyncio.Task[None]] = set()  # The loop holds tasks only weakly.

    def accept(self, from_mind: asyncio.StreamReader, to_mind: asyncio.StreamWriter) -> None:
        connection = asyncio.create_task(self._forward(from_mind, to_mind))
        self._connections.add(connection)
        connection.add_done_callback(self._connections.discard)

    async def _forward(
        self, from_mind: asyncio.StreamReader, to_mind: asyncio.StreamWriter
    ) -> None:
        """While the broker is down the connection just closes, and the mind tries again."""
        address = self._address
        with closing(to_mind):
            try:
                async with asyncio.timeout(_CONNECT_SECONDS):
                    from_broker, to_broker = await asyncio.open_connection(
                        address.host, address.port, ssl=self._tls
                    )
            except ssl.SSLCertVerificationError as error:
                if not self.refusal.done():
                    self.refusal.set_result(
                        f"{address} does not have the certificate in your file "
                        f"({error.verify_message}). Ask your organiser for a new file."
                    )
            except OSError:
                self._log_status(f"waiting for the broker at {address}")
            else:
                self._log_status(f"connected to {address}")
                await asyncio.gather(
                    copy_stream(from_mind, to_broker), copy_stream(from_broker, to_mind)
                )

    def _log_status(self, status: str) -> None:
        if status != self._status:
            log.info("%s", status)
        self._status = status


async def copy_stream(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
    """Copy until either end closes, and then close the sink."""
    with closing(sink), suppress(OSError):
        while chunk := await source.read(_CHUNK_BYTES):
            sink.write(chunk)
            await sink.drain()


async def _start(command: Sequence[str], variables: dict[str, str]) -> asyncio.subprocess.Process:
    try:
        return await asyncio.create_subprocess_exec(*command, env=os.environ | variables)
    except OSError as error:
        raise InputError(f"cannot run {printable(command[0])!r}: {error.strerror}") from error


async def _stop(program: asyncio.subprocess.Process) -> None:
    with suppress(ProcessLookupError):
        program.terminate()
        try:
            await asyncio.wait_for(program.wait(), _EXIT_SECONDS)
        except TimeoutError:
            program.kill()
            await program.wait()
