"""A contest's broker, ladder and viewer as local processes."""

import logging
import time

from vbattle_contest.admin import entrants
from vbattle_contest.admin.generated_files import tls_listener
from vbattle_contest.folder import Contest
from vbattle_launch.servers.brokers import BROKERS, Broker
from vbattle_launch.servers.supervisor import VBATTLE, Supervisor
from vbattle_schemas.errors import InputError, VBattleError

log = logging.getLogger(__name__)


def broker_for(contest: Contest) -> Broker:
    """Return the contest's broker, not yet started. Only its TLS port is open to the network."""
    settings = contest.settings
    return BROKERS[settings.broker](
        port=settings.engine_port,
        tls=tls_listener(contest, contest.folder / "broker", contest.listening_address),
        entrants=_logins(contest),
        folder=contest.folder / "server",
        password=settings.engine_password,
    )


def update_logins(contest: Contest, broker: Broker) -> None:
    """Restart the broker if the logins have changed, which also disconnects a revoked entrant."""
    contest.refresh()
    if (logins := _logins(contest)) != broker.seats:
        log.info("the logins have changed, so %s is restarting", broker.package.title)
        broker.seats = logins
        broker.kill()
        broker.start()
        log.info("%s is back, with %d entrants", broker.package.title, len(logins))


def restart_if_dead(broker: Broker) -> None:
    """Start the broker again if it has exited, as it may by running out of memory."""
    try:
        broker.check()
    except VBattleError as error:
        log.warning("%s\nIt is being started again.", error)
        broker.start()


def _logins(contest: Contest) -> dict[str, str]:
    return {entrant.login: entrant.password for entrant in contest.entrants}


class ContestStack(Supervisor):
    """The processes of `vbattle contest serve`. Closing it stops them."""

    def __init__(self, contest: Contest) -> None:
        super().__init__(contest.folder)
        self._contest = contest

    def run(self) -> None:
        """Start the processes, and supervise them for ever.

        Raises VBattleError if the ladder or the viewer exits, or if the broker cannot start.
        """
        contest = self._contest
        self._claim_folder(f"another `vbattle contest serve` is using {contest.folder}.")
        entrants.update(contest)
        broker = broker_for(contest)
        log.info("starting %s", broker.package.title)
        self.resources.enter_context(broker)
        folder, port = str(contest.folder), str(contest.settings.viewer_port)
        self.resources.callback(self._stop_services)
        view = ["view", "--contest", folder, "--host", contest.listening_address, "--port", port]
        self._start("viewer", [*VBATTLE, *view], {})
        self._start("ladder", [*VBATTLE, "contest", "ladder", folder], {})
        log.info(
            "entrants connect to %s:%d, and the leaderboard is at %s/\nCtrl+C stops everything.",
            *(contest.settings.host, contest.settings.tls_port, contest.viewer_url),
        )
        last_error = None
        while True:
            self._check()
            restart_if_dead(broker)
            try:
                update_logins(contest, broker)
                last_error = None
            except InputError as error:  # A typo in contest.json must not end the contest.
                if str(error) != last_error:
                    log.warning("the logins stay as they were: %s", error)
                last_error = str(error)
            time.sleep(0.25)
