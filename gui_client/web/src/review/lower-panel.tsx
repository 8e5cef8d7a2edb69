/** The panel under the field: the timeline, with tabs for the review if there is one. */

import { useState } from "preact/hooks";
import type { SessionProps } from "../battle/session";
import { Timeline } from "../battle/timeline";
import { canInspect, seesAllOf, sideOf } from "../replay/viewpoint";
import { ButtonGroup, Select } from "../ui/widgets";
import { Losses } from "./losses";
import { Plans } from "./plans";

type Tab = "actions" | "plans" | "losses";

export function LowerPanel({ session }: SessionProps) {
  const { player, recording } = session;
  const { setup } = recording;
  const formatter = session.formatter.value;
  const viewpoint = player.viewpoint.value;
  const [chosenTab, setTab] = useState<Tab>("plans");
  const [chosenPlanner, setPlanner] = useState(-1);
  const [chosenSide, setSide] = useState(-1);
  player.revision.value; // A live battle's first plan may come at any time.

  const planners = [...recording.plans.keys()]
    .filter((actor) => canInspect(viewpoint, sideOf(setup, actor)))
    .sort((one, other) => one - other);
  const sides = [...setup.sides.keys()].filter((side) => seesAllOf(setup, viewpoint, side));
  const hasUnits = setup.units.length > setup.sides.length;
  if (planners.length === 0 && !hasUnits) return <Timeline session={session} />;

  const tabs: Tab[] = planners.length > 0 ? ["actions", "plans", "losses"] : ["actions", "losses"];
  const tab = tabs.includes(chosenTab) ? chosenTab : "actions";
  const planner = planners.includes(chosenPlanner) ? chosenPlanner : (planners[0] ?? -1);
  const side =
    [chosenSide, sideOf(setup, planner), viewpoint].find((one) => sides.includes(one ?? -1)) ?? 0;
  const title = (actor: number) =>
    [...new Set([formatter.faction(sideOf(setup, actor)), formatter.name(actor)])].join(": ");
  return (
    <div class="lower-panel">
      <header>
        <ButtonGroup options={tabs} value={tab} onChange={setTab} />
        {tab === "plans" && (
          <Select
            label="Whose plans"
            value={planner}
            options={planners.map((actor) => [actor, title(actor)])}
            onChange={setPlanner}
          />
        )}
        {tab === "losses" && (
          <Select
            label="Whose losses"
            value={side}
            options={sides.map((one) => [one, formatter.faction(one)])}
            onChange={setSide}
          />
        )}
      </header>
      {tab === "actions" && <Timeline session={session} />}
      {tab === "plans" && <Plans session={session} commander={planner} />}
      {tab === "losses" && <Losses session={session} side={side} />}
    </div>
  );
}
