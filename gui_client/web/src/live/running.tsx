/** The battles that are being fought now. */

import { useEffect } from "preact/hooks";
import { always, useFetched } from "../api";
import type { Flight, LiveRuns, Status } from "../generated/schemas";
import { armsFor } from "../heraldry";
import { livePath } from "../route";
import { Masthead } from "../ui/frame";
import { Named } from "../ui/widgets";
import { count } from "../words";
import { paceName } from "./engine-bar";

function useLiveRuns() {
  return useFetched<LiveRuns>("/live", { mayChange: always });
}

export function RunningNow() {
  const { data, error } = useLiveRuns();
  return (
    <>
      <h1>Running now</h1>
      {error && <p class="refusal">{error}</p>}
      {data?.runs.length === 0 && <p class="faint">{whyNone(data)}</p>}
      <div class="runs">
        {data?.runs.map((status) => (
          <RunningCard key={status.run} status={status} />
        ))}
      </div>
    </>
  );
}

function whyNone({ broker_is_up }: LiveRuns): string {
  return broker_is_up ? "No battle is running." : "Waiting for the broker…";
}

function RunningCard({ status }: { status: Status }) {
  const { run, name, phase, battles } = status;
  return (
    <section class="card running-card" aria-label={`${name}, running`}>
      <header>
        <h2>{name}</h2>
        <span class="status running">{paceName(status)}</span>
      </header>
      {battles.map((battle, place) => (
        <Lineup key={place} run={run} battle={battle} />
      ))}
      <footer>
        <span class="faint">
          {run} · {phase}
        </span>
        <a class="primary" href={`#${livePath(run)}`}>
          Watch live
        </a>
      </footer>
    </section>
  );
}

function Lineup({ run, battle: { series, number, factions } }: { run: string; battle: Flight }) {
  const heraldry = armsFor(factions);
  return (
    <a class="lineup" href={`#${livePath(run)}?battle=${number}`}>
      {factions.map((faction, side) => (
        <Named key={faction} arms={heraldry(side)} name={faction} />
      ))}
      <span class="faint">
        battle {series}:{count(number)}
      </span>
    </a>
  );
}

/** On a run's own page, while it is running. */
export function WatchLive({ run }: { run: string }) {
  const isRunning = useLiveRuns().data?.runs.some((status) => status.run === run);
  return isRunning ? (
    <a class="primary" href={`#${livePath(run)}`}>
      Watch live
    </a>
  ) : null;
}

/** Goes on to the first run that is heard from. */
export function AnyLiveRun() {
  const { data, error } = useLiveRuns();
  const run = data?.runs[0]?.run;
  useEffect(() => {
    if (run) location.replace(`#${livePath(run)}`);
  }, [run]);
  return (
    <>
      <Masthead trail={[{ text: "Runs", href: "#/" }, { text: "Live" }]} />
      <p class="notice" role="status">
        {error ?? (data && !run ? whyNone(data) : "Loading…")}
      </p>
    </>
  );
}
