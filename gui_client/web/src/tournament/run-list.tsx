/** The first page: every stored run. */

import type { ComponentChildren } from "preact";
import { always, useFetched } from "../api";
import type { RunSummary } from "../generated/schemas";
import { armsFor } from "../heraldry";
import { runPath } from "../route";
import { Masthead, Notice } from "../ui/frame";
import { Named } from "../ui/widgets";
import { Progress } from "./progress";

const MOST_FACTIONS_NAMED = 6;

/** Its children come first, and show even while the database is away. */
export function RunList({ children }: { children: ComponentChildren }) {
  const { data: runs, error } = useFetched<RunSummary[]>("/runs", { mayChange: always });
  if (!runs && !children) return <Notice error={error} />;
  return (
    <>
      <Masthead trail={[{ text: "Runs" }]} />
      <main class="sheet">
        {children}
        <h1>Runs</h1>
        {!runs && <p class="faint">{error ?? "Loading…"}</p>}
        {runs?.length === 0 && (
          <p class="faint">
            None yet. One will appear here as soon as <code>vbattle run</code> starts to store it.
          </p>
        )}
        <div class="runs">
          {runs?.map((run) => (
            <RunCard key={run.key} run={run} />
          ))}
        </div>
      </main>
    </>
  );
}

function RunCard({ run }: { run: RunSummary }) {
  const heraldry = armsFor(run.factions);
  const unnamed = run.factions.length - MOST_FACTIONS_NAMED;
  return (
    <a class="card" href={`#${runPath(run.key)}`}>
      <h2>{run.name}</h2>
      <p class="faint">
        {run.key} · {new Date(run.started).toLocaleString()}
      </p>
      <p class="lineup">
        {run.factions.slice(0, MOST_FACTIONS_NAMED).map((faction, index) => (
          <Named key={faction} arms={heraldry(index)} name={faction} />
        ))}
        {unnamed > 0 && <span class="faint">and {unnamed} more</span>}
      </p>
      <Progress run={run} />
    </a>
  );
}
