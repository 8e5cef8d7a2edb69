/** The latest case of each kind of fault that one version of a mind made. */

import { plural } from "../format";
import type { FaultCase } from "../generated/schemas";
import { battlePath } from "../route";

const MEANINGS: Record<string, string> = {
  raised: "Your code raised an error.",
  illegal: "The rules refused an order.",
  malformed: "A reply or an order could not be read.",
  late: "No reply came in time.",
};

interface OwnFaultsProps {
  title: string;
  run: string;
  faults: FaultCase[];
}

export function OwnFaults({ title, run, faults }: OwnFaultsProps) {
  return (
    <section class="card own-faults" aria-label="Faults">
      <h3>{title}</h3>
      {faults.length === 0 && <p class="faint">None.</p>}
      {faults.map(({ kind, count, series, battle, tick, message, has_replay, is_void }) => {
        const place = `battle ${series}:${battle}, tick ${tick}`;
        return (
          <div key={kind}>
            <p>
              <b class="refusal">{kind}</b>, {plural(count, "time")}. {MEANINGS[kind]}{" "}
              {kind === "late" && <a href="#/rules">See the time limits.</a>}
            </p>
            <p class="faint">
              The latest case:{" "}
              {has_replay ? (
                <a href={`#${battlePath(run, series, battle)}?t=${tick}`}>Watch {place}</a>
              ) : (
                `${place}, of which no replay was kept`
              )}
              {is_void && ". That battle is void."}
            </p>
            <div class="log-text">
              <pre>{message}</pre>
            </div>
          </div>
        );
      })}
    </section>
  );
}
