"""Fuzzes each target in turn with atheris: `make fuzz FUZZ='--seconds 60 [TARGET...]'`.

Inputs that fail are kept in build/fuzz/TARGET/, each beside its traceback.
"""

import argparse
import hashlib
import json
import logging
import os
import signal
import sys
import time
import traceback
from collections import deque
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path
from random import Random

import atheris

OUTPUT = Path("build/fuzz")
PACKAGES = [path.name for path in Path().glob("*/vbattle_*/")]


class Campaign:
    """The fuzzing of one target. It survives exceptions, and keeps the first input for each."""

    def __init__(self, target, output, scratch, seconds):
        self._target, self._output, self._scratch, self._seconds = target, output, scratch, seconds
        self._figures = {"executions": 0, "accepted": 0, "findings": 0, "seconds": 0}
        self._seen = set()
        self.accepted = deque(maxlen=200)
        self._began = time.process_time()

    def run(self, data):
        # An error in a finalizer goes to this hook.
        sys.unraisablehook = lambda unraisable: self._keep(data, unraisable.exc_value)
        signal.setitimer(signal.ITIMER_VIRTUAL, 15)
        try:
            if self._target.run(data, self._scratch):
                self._figures["accepted"] += 1
                self.accepted.append(data)
        except Exception as error:
            self._keep(data, error)
        self._figures["executions"] += 1
        self._figures["seconds"] = round(time.process_time() - self._began)
        if self._figures["seconds"] >= self._seconds:
            (self._output / "figures.json").write_text(json.dumps(self._figures))
            os._exit(0)  # libFuzzer has no limit on processor time, and no way to be stopped.

    def _keep(self, data, error):
        frames = traceback.extract_tb(error.__traceback__)[-2:]
        place = repr([type(error), *((frame.filename, frame.lineno) for frame in frames)])
        if isinstance(error, AssertionError):
            place += "".join(filter(str.isalpha, str(error)[-40:]))[-20:]
        if place not in self._seen:
            self._seen.add(place)
            self._figures["findings"] += 1
            path = self._output / f"finding-{hashlib.sha256(place.encode()).hexdigest()[:8]}"
            path.write_bytes(data)
            report = "".join(traceback.format_exception(error))
            path.with_suffix(".txt").write_text(report, errors="backslashreplace")


def _too_slow(*_):
    raise TimeoutError("one input took 15 seconds")


def fuzz(target, output, seconds):
    """It never returns, so each target gets a process of its own."""
    log = os.open(output / "log.txt", os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
    os.dup2(log, 1)
    os.dup2(log, 2)
    logging.disable()
    signal.signal(signal.SIGVTALRM, _too_slow)
    for folder in "corpus", "scratch":
        (output / folder).mkdir(exist_ok=True)
    seeds = target.seeds()
    for number, data in enumerate(seeds):
        (output / "corpus" / f"seed-{number}").write_bytes(data)
    campaign = Campaign(target, output, (output / "scratch").absolute(), seconds)

    def mutate(data, longest, seed):
        random = Random(seed)
        if target.mutate is None:
            return random.randbytes(8)
        # Most of the corpus soon only reaches some error, which would leave few battles to fight.
        if random.random() < 0.7:
            data = random.choice(random.choice([seeds, campaign.accepted or seeds]))
        if random.random() < 0.25:
            return atheris.Mutate(data, longest)
        return target.mutate(data, random)[:longest]

    flags = [f"-artifact_prefix={output}/", "-max_len=65536", "-timeout=120", "-mutate_depth=2"]
    atheris.Setup(["fuzz", str(output / "corpus"), *flags], campaign.run, custom_mutator=mutate)
    atheris.Fuzz()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help="by default, all")
    parser.add_argument("--seconds", type=int, default=60, help="of processor time for each")
    arguments = parser.parse_args()
    core = Path(find_spec("vbattle_core.flat").origin).read_bytes()
    if b"__asan_report" not in core or b"__ubsan_handle" not in core:
        sys.exit("this build would not show a bad access or an overflow: use `make fuzz`")
    with atheris.instrument_imports(include=PACKAGES, enable_loader_override=False):
        from tests.system.fuzz.targets import TARGETS

    failed = False
    for name in arguments.targets or TARGETS:
        output = OUTPUT / name
        output.mkdir(parents=True, exist_ok=True)
        figures = output / "figures.json"
        figures.unlink(missing_ok=True)
        fuzzer = get_context("fork").Process(
            target=fuzz, args=(TARGETS[name], output, arguments.seconds)
        )
        fuzzer.start()
        fuzzer.join()
        found = json.loads(figures.read_text()) if figures.exists() else None
        print(f"{name}: {found or f'crashed: see {output}/log.txt'}", flush=True)
        failed = failed or not found or found["findings"] > 0
    sys.exit(failed)


if __name__ == "__main__":
    main()
