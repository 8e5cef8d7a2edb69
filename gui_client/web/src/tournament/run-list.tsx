/** The first page, which lists the stored runs. */

import type { ComponentChildren } from "preact";
import { always, useFetched } from "../api";
import { factionStyles } from "../faction-styles";
import type { RunSummary } from "../generated/schemas";
import { runPath } from "../route";
import { NoticePage, PageHeader } from "../ui/page";
import { NameTag } from "../ui/widgets";
import { Progress } from "./progress";

const MAX_FACTIONS_NAMED = 6;

/** Its children come above the list, and are shown even while the database is unreachable. */
export function RunList({ children }: { children: ComponentChildren }) {
  const { data: runs, error } = useFetched<RunSummary[]>("/runs", { mayChange: always });
  if (!runs && !children) return <NoticePage error={error} />;
  return (
    <>
      <PageHeader breadcrumbs={[{ text: "Runs" }]} />
      <main class="content">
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
  const styleOf = factionStyles(run.factions);
  const unnamed = run.factions.length - MAX_FACTIONS_NAMED;
  return (
    <a class="card" href={`#${runPath(run.key)}`}>
      <h2>{run.name}</h2>
      <p class="faint">
        {run.key} · {new Date(run.started).toLocaleString()}
      </p>
      <p class="lineup">
        {run.factions.slice(0, MAX_FACTIONS_NAMED).map((faction) => (
          <NameTag key={faction} style={styleOf(faction)} name={faction} />
        ))}
        {unnamed > 0 && <span class="faint">and {unnamed} more</span>}
      </p>
      <Progress run={run} />
    </a>
  );
}
