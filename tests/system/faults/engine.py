"""The real engine, with a simulated clock, and with a witness to every answer that it takes."""

import contextlib
from collections import Counter, defaultdict, deque
from datetime import UTC, datetime
from functools import partial
from queue import Empty
from types import SimpleNamespace
from unittest import mock

from tests.system.faults.processes import Killed
from tests.system.faults.signing_minds import signed_order
from vbattle_broker.protocol.engine_side import channel_loop, name_claims
from vbattle_broker.protocol.engine_side.channel import AbsentMindError
from vbattle_broker.recording import client
from vbattle_broker.transport import BrokerError, Inbox
from vbattle_recorder import record_codec
from vbattle_runner import recorder_service, tournament_runner
from vbattle_runner.minds import remote_minds
from vbattle_runner.play import lane, series
from vbattle_schemas import codes
from vbattle_world.mind import NoAnswer

_LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


class _Queue(Inbox):
    """The switchboard's chores, or the recorder's replies. To wait on it is to let time pass."""

    def __init__(self, wait):
        self._items, self._wait = deque(), wait
        self.put = self._items.append

    def __call__(self, message):
        self.put(message)

    def empty(self):
        return not self._items

    def get(self, timeout=None):
        if timeout:
            self._wait(timeout, self._items)
        return self._items.popleft() if self._items else None


class _Chores(_Queue):
    def get(self, *, timeout):
        if callback := super().get(timeout):
            return callback
        raise Empty


class EngineProcess:
    """One process of the engine, from its start or resumption to its end or death."""

    def __init__(self, number, loaded, timeline, link, on_wait, on_step):
        self.batches = []
        self.missed = defaultdict(Counter)
        self.refused = defaultdict(Counter)
        """Requests, by (series, battle) and then by faction, as they were handed to the engine."""
        self.missed_at = []
        self.key = self.totals = self.loop = None
        self.has_fought_all = self.met_a_restart = False
        self.gave_up_at = None
        """When it stopped for a mind that was absent."""
        self._number, self._loaded, self._timeline, self._link = number, loaded, timeline, link
        self._on_wait, self._on_step = on_wait, on_step
        self._signal = self._series = None

    def kill(self):
        self._signal = Killed
        self._link.close()

    def interrupt(self):
        """Ctrl-C."""
        self._signal = self._signal or KeyboardInterrupt

    def wait(self, seconds, unless=()):
        self._timeline.wait(seconds, unless)
        self._on_wait()
        signal, self._signal = self._signal, Killed if self._signal is Killed else None
        if signal:
            raise signal

    def play(self):
        """Takes up the unfinished run if there is one. Sets `totals` unless it is stopped."""
        try:
            with (
                self._simulated(),
                tournament_runner.TournamentRunner(self._loaded, broker=self._link) as run,
            ):
                run.record.key, run.record.started = f"run{self._number}", _LONG_AGO
                run.on_series = self._watch
                run.sinks.append(self)
                run.store_in("recorder")
                if self._number and run.memory.unfinished(run.record.name):
                    run.resume()
                self.key = run.record.key
                run.play()
            self.totals = run.totals
        except (Killed, KeyboardInterrupt):
            pass
        except AbsentMindError as error:
            self.gave_up_at = self._timeline.time
            self.met_a_restart = "restarted" in str(error)
        except BrokerError:
            if self._signal is not Killed:
                raise
        finally:
            self._link.close()

    def start(self, run):
        pass

    def write(self, batch):
        self.batches.append(batch)

    def finish(self, run):
        self.has_fought_all = run.status == "finished"

    @contextlib.contextmanager
    def _simulated(self):
        now, real_loop = self._timeline.now, channel_loop.ChannelLoop

        def make_loop(*arguments, **options):
            self.loop = real_loop(*arguments, **options, clock=now, callbacks=_Chores(self.wait))
            return self.loop

        link = partial(
            client.RecorderClient, pack=record_codec.pack, inbox=_Queue(self.wait), clock=now
        )
        names = SimpleNamespace(token_hex=lambda _: f"engine{self._number}")
        with (
            mock.patch.object(remote_minds, "ChannelLoop", make_loop),
            mock.patch.object(recorder_service, "RemoteRecorder", partial(link, window=3)),
            mock.patch.object(client, "secrets", names),
            mock.patch.object(name_claims, "secrets", names),
            mock.patch.object(series, "_FEWEST_TO_HALVE", 3),
            mock.patch.object(series, "monotonic", now),
            mock.patch.object(tournament_runner, "perf_counter", now),
            mock.patch.object(lane, "perf_counter", now),
            mock.patch.object(
                remote_minds, "remote_mind", partial(self._seat, remote_minds.remote_mind)
            ),
        ):
            yield

    def _watch(self, playing):
        self._series = playing.number
        playing.driver.watcher = lambda moved: self._on_step(playing.number, moved.number)

    def _seat(self, remote_mind, *arguments):
        mind, gathered, asked = remote_mind(*arguments), [], []
        ask, send, collect = mind.ask, mind.send, mind.collect

        def ask_and_foresee(view):
            gathered.append((view.bout.number, view.bout.faction, signed_order(view)))
            ask(view)

        def send_gathered():
            asked.extend((self._timeline.time, *request) for request in gathered)
            gathered.clear()
            send()

        def collect_and_check():
            answers = collect()
            assert len(answers) == len(asked), "a request has no answer, or two"
            for request, answer in zip(asked, answers, strict=True):
                self._check(*request, answer)
            asked.clear()
            return answers

        mind.ask, mind.send, mind.collect = ask_and_foresee, send_gathered, collect_and_check
        return mind

    def _check(self, sent_at, battle, faction, foreseen, answer):
        if isinstance(answer, NoAnswer) and answer.refusal == codes.LATE:
            self.missed[self._series, battle][faction] += 1
            self.missed_at.append(sent_at)
        elif isinstance(answer, NoAnswer):
            is_due = foreseen.verb == "dance" and "'dance' was refused" in answer.message
            assert is_due, f"an honest mind was blamed: {answer.message}"
            self.refused[self._series, battle][faction] += 1
        else:
            is_due = answer in (foreseen, [foreseen])  # A commander's comes as a list.
            assert is_due, f"the engine took {answer}, which answers another view"
