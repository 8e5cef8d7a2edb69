/** Components that list and link to the runs that are in progress. */

import { useEffect } from "preact/hooks";
import { always, useFetched } from "../api";
import { factionStyles } from "../faction-styles";
import { formatNumber } from "../format";
import type { Flight, LiveRuns, Status } from "../generated/schemas";
import { livePath } from "../route";
import { PageHeader } from "../ui/page";
import { NameTag } from "../ui/widgets";
import { paceName } from "./engine-bar";

function useLiveRuns() {
  return useFetched<LiveRuns>("/live", { mayChange: always });
}

/** A card for each run in progress, for the first page. */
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
      {battles.map((battle, index) => (
        <Lineup key={index} run={run} battle={battle} />
      ))}
      <footer>
        <span class="faint">
          {run} · {phase}
        </span>
        <WatchLink run={run} />
      </footer>
    </section>
  );
}

function Lineup({ run, battle: { series, number, factions } }: { run: string; battle: Flight }) {
  const styleOf = factionStyles(factions);
  return (
    <a class="lineup" href={`#${livePath(run)}?battle=${number}`}>
      {factions.map((faction) => (
        <NameTag key={faction} style={styleOf(faction)} name={faction} />
      ))}
      <span class="faint">
        battle {series}:{formatNumber(number)}
      </span>
    </a>
  );
}

function WatchLink({ run }: { run: string }) {
  return (
    <a class="primary" href={`#${livePath(run)}`}>
      Watch live
    </a>
  );
}

/** A link to a run's live page, shown only while the run is in progress. */
export function WatchLive({ run }: { run: string }) {
  const isRunning = useLiveRuns().data?.runs.some((status) => status.run === run);
  return isRunning ? <WatchLink run={run} /> : null;
}

/** The page at #/live, which redirects to the first run that reports. */
export function AnyLiveRun() {
  const { data, error } = useLiveRuns();
  const run = data?.runs[0]?.run;
  useEffect(() => {
    if (run) location.replace(`#${livePath(run)}`);
  }, [run]);
  return (
    <>
      <PageHeader breadcrumbs={[{ text: "Runs", href: "#/" }, { text: "Live" }]} />
      <p class="notice" role="status">
        {error ?? (data && !run ? whyNone(data) : "Loading…")}
      </p>
    </>
  );
}
