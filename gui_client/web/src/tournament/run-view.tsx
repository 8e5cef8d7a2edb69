/** One run's page, which refreshes until the run has finished. */

import type { ComponentChildren } from "preact";
import { useFetched } from "../api";
import { factionStyles } from "../faction-styles";
import type { RunPage } from "../generated/schemas";
import { NoticePage, PageHeader } from "../ui/page";
import { BattleList } from "./battle-list";
import { Curves } from "./curves";
import { Progress } from "./progress";
import { Faults, Matches, Pairwise, Standings } from "./tables";

/** A stopped run counts as unfinished, because it may be resumed. */
const isUnfinished = (page: RunPage) => page.summary.status !== "finished";

/** Its children come first, above the run's name. */
export function RunView({ run, children }: { run: string; children: ComponentChildren }) {
  const { data: page, error } = useFetched(`/runs/${run}`, { mayChange: isUnfinished });
  if (!page) return <NoticePage error={error} />;
  const { summary } = page;
  const styleOf = factionStyles(summary.factions);
  return (
    <>
      <PageHeader breadcrumbs={[{ text: "Runs", href: "#/" }, { text: summary.name }]} />
      <main class="content">
        {children}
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
        <Matches page={page} styleOf={styleOf} />
        <div class="cards">
          <Standings page={page} styleOf={styleOf} />
          <Pairwise page={page} styleOf={styleOf} />
        </div>
        <Curves page={page} styleOf={styleOf} />
        <Faults page={page} styleOf={styleOf} />
        <BattleList run={summary} styleOf={styleOf} />
      </main>
    </>
  );
}
