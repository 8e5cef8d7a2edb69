"""Runs many seeds: python -m tests.system.faults.sweep --seeds 10000"""

import argparse
import logging
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from tests.system.faults import checks
from tests.system.faults.simulation import Simulation, make_disk, simulate


def sweep(seeds, disk):
    """Prints each failure. Returns their number, and a count of all that happened."""
    failures, tally = 0, Counter()
    for seed in seeds:
        try:
            tally += happenings(simulate(seed, disk))
        except AssertionError as error:
            failures += 1
            print(error, flush=True)
    return failures, tally


def happenings(simulation):
    missed = any(sitting.missed_at for sitting in simulation.sittings)
    games = simulation.scenario.games
    return simulation.weather.tally + Counter(
        {
            "battles": games.series * games.battles,
            "simulated seconds": round(simulation.timeline.time),
            "engines started again": len(simulation.sittings) - 1,
            "stops for an absent mind": sum(bool(each.gave_up_at) for each in simulation.sittings),
            "minds started again": sum(process.starts - 1 for process in simulation.minds),
            "runs with a missed turn" if missed else "runs with no missed turn": 1,
            "runs that ended in the calm": simulation.calm_at is not None,
        }
    )


def trace(seed, disk):
    simulation = Simulation(seed, disk)
    print(simulation.scenario)
    try:
        simulation.run()
    finally:
        for seconds, what, body in simulation.weather.trace:
            print(f"{seconds:8.3f} {what} {body!r:.200}".removesuffix(" b''"))
    checks.check(simulation)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--seeds", type=int, default=1000)
    parser.add_argument("--trace", action="store_true", help="print the first seed's messages")
    options = parser.parse_args()
    logging.disable()
    with tempfile.TemporaryDirectory() as folder, closing(make_disk(Path(folder))) as disk:
        if options.trace:
            return trace(options.first, disk)
        began = time.process_time()
        failures, tally = sweep(range(options.first, options.first + options.seeds), disk)
    milliseconds = 1000 * (time.process_time() - began) / options.seeds
    print(*(f"{count:10,} {what}" for what, count in sorted(tally.items())), sep="\n")
    print(f"{failures} of {options.seeds:,} seeds failed, at {milliseconds:.0f} ms of CPU each")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
