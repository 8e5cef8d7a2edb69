/** One run's page, which keeps itself current until the run has finished. */

import type { ComponentChildren } from "preact";
import { useFetched } from "../api";
import type { RunPage } from "../generated/schemas";
import { armsFor } from "../heraldry";
import { Masthead, Notice } from "../ui/frame";
import { BattleList } from "./battle-list";
import { Curves } from "./curves";
import { Progress } from "./progress";
import { Faults, Matches, Pairwise, Standings } from "./tables";

/** A run that was stopped may be resumed. */
const isUnfinished = (page: RunPage) => page.summary.status !== "finished";

/** Its children go in the masthead. */
export function RunView({ run, children }: { run: string; children: ComponentChildren }) {
  const { data: page, error } = useFetched(`/runs/${run}`, { mayChange: isUnfinished });
  if (!page) return <Notice error={error} />;
  const { summary } = page;
  const heraldry = armsFor(summary.factions);
  const arms = (faction: string) => heraldry(summary.factions.indexOf(faction));
  return (
    <>
      <Masthead trail={[{ text: "Runs", href: "#/" }, { text: summary.name }]}>{children}</Masthead>
      <main class="sheet">
        <header>
          <div>
            <h1>{summary.name}</h1>
            <p>{page.description}</p>
            <p class="faint">
              Run {summary.key} · {page.seed !== null && `seed ${page.seed} · `}
              {summary.series} series
            </p>
          </div>
          <Progress run={summary} />
        </header>
        <Matches page={page} arms={arms} />
        <div class="cards">
          <Standings page={page} arms={arms} />
          <Pairwise page={page} arms={arms} />
        </div>
        <Curves page={page} arms={arms} />
        <Faults page={page} arms={arms} />
        <BattleList run={summary} arms={arms} />
      </main>
    </>
  );
}
