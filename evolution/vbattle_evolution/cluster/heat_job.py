"""The process that fights heats on a worker.

Stdin brings the parcel after its length, and then a line of JSON for each task. Each is answered
on stdout with a line of `[kind, body]`.
"""

import json
import os
import sys
import threading
from pathlib import Path
from queue import SimpleQueue

from pydantic import TypeAdapter

from vbattle_evolution.evaluation import Evaluation, EvaluationResult, Evaluator
from vbattle_evolution.matchups import EvolvedSlot, Matchup
from vbattle_runner.workers.cluster.bundle import unpack
from vbattle_schemas.errors import InputError, VBattleError

HEATS = TypeAdapter(tuple[EvolvedSlot, list[Evaluation]])
RESULTS = TypeAdapter(list[EvaluationResult])


def main() -> None:
    answers = os.fdopen(os.dup(1), "w", encoding="ascii")
    os.dup2(2, 1)  # What minds print goes to the worker's log.
    parcel = sys.stdin.buffer.read(int(sys.stdin.buffer.readline()))
    orders: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=[orders], daemon=True).start()
    runner = None
    while True:
        corner, heats = HEATS.validate_json(orders.get())
        try:
            if runner is None:
                plans, fitness = unpack(parcel, Path.cwd())
                runner = Evaluator([Matchup(plan, corner, "") for plan in plans], fitness)
            answer = ["results", RESULTS.dump_python(runner.fight(heats), mode="json")]
        except VBattleError as error:
            answer = ["bad input" if isinstance(error, InputError) else "failure", str(error)]
        print(json.dumps(answer), file=answers, flush=True)


def _listen(orders: SimpleQueue[bytes]) -> None:
    """Stdin ends when the worker is done with it, or has died."""
    for line in sys.stdin.buffer:
        orders.put(line)
    os._exit(0)


if __name__ == "__main__":
    main()
