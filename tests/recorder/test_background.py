"""The sink that stores batches on a thread of its own."""

import threading
from types import SimpleNamespace

import pytest

from tests.support.sample_records import make_batch, make_run
from vbattle_recorder.background import MOST_WAITING_EVENTS, BackgroundSink
from vbattle_recorder.errors import TryAgainError
from vbattle_schemas.errors import VBattleError


class FlakySink:
    """A sink that raises these errors first, and waits while its gate is shut."""

    def __init__(self, *errors):
        self.errors = list(errors)
        self.received = []
        self.gate = threading.Event()
        self.gate.set()

    def write(self, batch):
        self.gate.wait()
        if self.errors:
            raise self.errors.pop(0)
        self.received.append(batch.first)

    def finish(self, run):
        self.received.append(run.status)


def test_a_slow_sink_holds_the_engine_back_and_loses_nothing():
    target = FlakySink()
    target.gate.clear()
    sink = BackgroundSink(target, depth=2)
    engine = threading.Thread(target=lambda: [sink.write(make_batch(first=n)) for n in range(4)])
    engine.start()
    engine.join(0.3)
    was_held_back = engine.is_alive()
    target.gate.set()
    engine.join()
    sink.finish(make_run(status="finished"))
    assert was_held_back
    assert target.received == [0, 1, 2, 3, "finished"]


def test_an_outage_is_announced_once_and_waited_out(caplog):
    target = FlakySink(TryAgainError("locked"), TryAgainError("locked"))
    sink = BackgroundSink(target)
    sink.write(make_batch())
    sink.finish(make_run(status="finished"))
    assert target.received == [0, "finished"]
    assert caplog.text.count("locked") == 1


@pytest.mark.parametrize("error", [VBattleError("broken"), TryAgainError("broken")])
def test_an_error_reaches_the_engine_and_the_run_counts_as_stopped(error):
    target = FlakySink(error)
    sink = BackgroundSink(target, depth=1, patience=0)
    with pytest.raises(VBattleError, match="broken"):
        for first in range(10):
            sink.write(make_batch(first=first))
    with pytest.raises(VBattleError, match="broken"):
        sink.finish(make_run(status="finished"))
    assert target.received == ["stopped"]


def test_a_long_replay_is_stored_before_the_engine_goes_on():
    target, batch = FlakySink(), make_batch()
    batch.replays = [SimpleNamespace(events=range(MOST_WAITING_EVENTS + 1))]
    target.gate.clear()
    threading.Timer(0.1, target.gate.set).start()
    sink = BackgroundSink(target)
    sink.write(batch)
    assert target.received == [batch.first]
    sink.finish(make_run())
