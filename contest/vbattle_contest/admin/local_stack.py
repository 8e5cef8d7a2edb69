"""A contest's broker, gateway, ladder and viewer as local processes."""

import logging
import time
from collections.abc import Sequence

from vbattle_contest.admin import entrants
from vbattle_contest.admin.viewer_tls import viewer_address, viewer_tls
from vbattle_contest.folder import Contest
from vbattle_launch.servers.brokers import BROKERS, Broker
from vbattle_launch.servers.supervisor import VBATTLE, Supervisor
from vbattle_schemas.errors import VBattleError

log = logging.getLogger(__name__)


def broker_for(contest: Contest) -> Broker:
    """Return the contest's broker, not yet started. Entrants reach it through the gateway."""
    settings = contest.settings
    return BROKERS[settings.broker](
        port=settings.engine_port,
        is_contest=True,
        folder=contest.folder / "server",
        password=settings.engine_password,
    )


def restart_if_dead(broker: Broker) -> None:
    """Start the broker again if it has exited, as it may by running out of memory."""
    try:
        broker.check()
    except VBattleError as error:
        log.warning("%s\nIt is being started again.", error)
        broker.start()


class ContestStack(Supervisor):
    """The processes of `vbattle contest serve`. Closing it stops them."""

    def __init__(self, contest: Contest) -> None:
        super().__init__(contest.folder)
        self._contest = contest

    def run(self, ladder_options: Sequence[str] = ()) -> None:
        """Start the processes, and supervise them for ever.

        Raises VBattleError if a service exits, or if the broker cannot start.
        """
        contest = self._contest
        self._claim_folder(f"another `vbattle contest serve` is using {contest.folder}.")
        entrants.update(contest)
        viewer_tls(contest, viewer_address(contest))  # Any refusal comes before the slow start.
        broker = broker_for(contest)
        log.info("starting %s", broker.package.title)
        self.resources.enter_context(broker)
        folder, port = str(contest.folder), str(contest.settings.viewer_port)
        self.resources.callback(self._stop_services)
        view = ["view", "--contest", folder, "--host", viewer_address(contest), "--port", port]
        self._start("gateway", [*VBATTLE, "contest", "gateway", folder], {})
        self._start("viewer", [*VBATTLE, *view], {})
        self._start("ladder", [*VBATTLE, "contest", "ladder", folder, *ladder_options], {})
        log.info(
            "entrants connect to %s:%d, and the leaderboard is at %s/\nCtrl+C stops everything.",
            *(contest.settings.host, contest.settings.tls_port, contest.viewer_url),
        )
        while True:
            self._check()
            restart_if_dead(broker)
            time.sleep(0.25)
