import threading

import pytest

from tests.support.sample_records import make_batch, make_run
from vbattle_recorder.store import BackgroundSink, TryAgainError
from vbattle_schemas.errors import VBattleError


class Listener:
    def __init__(self, *errors):
        self.errors = list(errors)
        self.heard = []
        self.gate = threading.Event()
        self.gate.set()

    def write(self, batch):
        self.gate.wait()
        if self.errors:
            raise self.errors.pop(0)
        self.heard.append(batch.first)

    def finish(self, run):
        self.heard.append(run.status)


def test_a_slow_sink_holds_the_engine_back_and_loses_nothing():
    listener = Listener()
    listener.gate.clear()
    sink = BackgroundSink(listener, depth=2)
    engine = threading.Thread(target=lambda: [sink.write(make_batch(first=n)) for n in range(4)])
    engine.start()
    engine.join(0.3)
    was_held_back = engine.is_alive()
    listener.gate.set()
    engine.join()
    sink.finish(make_run(status="finished"))
    assert was_held_back
    assert listener.heard == [0, 1, 2, 3, "finished"]


def test_an_outage_is_announced_once_and_waited_out(caplog):
    listener = Listener(TryAgainError("locked"), TryAgainError("locked"))
    sink = BackgroundSink(listener)
    sink.write(make_batch())
    sink.finish(make_run(status="finished"))
    assert listener.heard == [0, "finished"]
    assert caplog.text.count("locked") == 1


@pytest.mark.parametrize("error", [VBattleError("broken"), TryAgainError("broken")])
def test_an_error_reaches_the_engine_and_the_run_counts_as_stopped(error):
    listener = Listener(error)
    sink = BackgroundSink(listener, depth=1, patience=0)
    with pytest.raises(VBattleError, match="broken"):
        for first in range(10):
            sink.write(make_batch(first=first))
    with pytest.raises(VBattleError, match="broken"):
        sink.finish(make_run(status="finished"))
    assert listener.heard == ["stopped"]
