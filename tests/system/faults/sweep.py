"""The fault simulation over many seeds: python -m tests.system.faults.sweep --seeds 10000"""

import argparse
import logging
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from tests.system.faults import checks
from tests.system.faults.simulation import Simulation, make_database, simulate


def sweep(seeds, database):
    """Print each failure. Returns their number, and the sum of the runs' `count_events`."""
    failures, counts = 0, Counter()
    for seed in seeds:
        try:
            counts += count_events(simulate(seed, database))
        except AssertionError as error:
            failures += 1
            print(error, flush=True)
    return failures, counts


def count_events(simulation):
    missed = any(sitting.missed_at for sitting in simulation.sittings)
    workload = simulation.scenario.workload
    return simulation.network.counts + Counter(
        {
            "battles": workload.series * workload.battles,
            "simulated seconds": round(simulation.timeline.time),
            "engines started again": len(simulation.sittings) - 1,
            "stops for an absent mind": sum(bool(each.gave_up_at) for each in simulation.sittings),
            "minds started again": sum(process.starts - 1 for process in simulation.minds),
            "runs with a missed turn" if missed else "runs with no missed turn": 1,
            "runs that ended after recovery": simulation.recovered_at is not None,
        }
    )


def trace(seed, database):
    simulation = Simulation(seed, database)
    print(simulation.scenario)
    try:
        simulation.run()
    finally:
        for seconds, what, body in simulation.network.trace:
            print(f"{seconds:8.3f} {what} {body!r:.200}".removesuffix(" b''"))
    checks.check(simulation)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--seeds", type=int, default=1000)
    parser.add_argument("--trace", action="store_true", help="print the first seed's messages")
    options = parser.parse_args()
    logging.disable()
    with tempfile.TemporaryDirectory() as folder, closing(make_database(Path(folder))) as database:
        if options.trace:
            return trace(options.first, database)
        began = time.process_time()
        failures, counts = sweep(range(options.first, options.first + options.seeds), database)
    milliseconds = 1000 * (time.process_time() - began) / options.seeds
    print(*(f"{count:10,} {what}" for what, count in sorted(counts.items())), sep="\n")
    print(f"{failures} of {options.seeds:,} seeds failed, at {milliseconds:.0f} ms of CPU each")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
