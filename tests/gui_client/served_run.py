"""A run with its viewer in the test's own process, which is quicker than `vbattle run --view`."""

from contextlib import contextmanager

from tests.support.live_run import broadcasting
from vbattle_broker.transport.local import LocalTopics
from vbattle_gui.server import Viewer
from vbattle_recorder.store import Store


class BreakableTopics(LocalTopics):
    """Local topics that carry nothing while `is_up` is false, like a broker that has stopped."""

    is_up = True

    def send(self, *message, **options):
        return self.is_up and super().send(*message, **options)


@contextmanager
def served_run(tournament, folder):
    """Yields a LiveRun that has started, as under `--view`, and the link to its live page."""
    topics = BreakableTopics()
    with Store(folder / "results.db").open() as store, broadcasting(tournament, topics) as run:
        run.runner.sinks.append(store)
        leases = run.broadcast.leases
        leases.opening_speed = 0.1  # It waits for the page.
        with Viewer(store, port=0, transport=topics) as viewer:
            run.start()
            try:
                yield run, viewer.link(run.runner.record.key, live=True)
            finally:
                run.interrupt()
