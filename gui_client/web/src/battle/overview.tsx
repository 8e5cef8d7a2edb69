/** The inspector while no warrior is selected: why the battle ended as it did, and its setup. */

import { useMemo } from "preact/hooks";
import { plural } from "../format";
import type { HexMap } from "../generated/schemas";
import { objectiveName } from "../replay/event-formatter";
import { explain } from "../replay/explanation";
import { teamsOf } from "../replay/teams";
import { seesAllOf, seesEverySide } from "../replay/viewpoint";
import { NameTag, Section } from "../ui/widgets";
import type { SessionProps } from "./session";

/** The name of a map that was given none. */
const UNNAMED = "map";

function describeMap({ name, rows }: HexMap): string {
  return `Map ${name === UNNAMED ? "of" : `${name},`} ${rows[0]?.length} × ${rows.length} cells`;
}

export function Overview({ session }: SessionProps) {
  const { player, recording, origin, formatter } = session;
  const { sides, map, fog, delay } = recording.setup;
  const hasObjectives = sides.some(({ objective, shop }) => shop || objective.kind !== "kill");
  player.revision.value; // The count of events grows.
  return (
    <>
      <header>
        <h2>{formatter.value.matchup()}</h2>
      </header>
      <Explanation session={session} />
      {hasObjectives && (
        <Section title="Objectives">
          {teamsOf(recording.setup)
            .flat()
            .map((side) => (
              <Objective key={side} session={session} side={side} />
            ))}
        </Section>
      )}
      <Section title="Record">
        <p class="faint">
          {[
            map && describeMap(map),
            fog && "fog of war",
            delay && `a delay of ${plural(delay, "tick")}`,
            plural(recording.events.length, "event"),
            origin.seed && `seed ${origin.seed}`,
            `rules version ${origin.rules_version}`,
          ]
            .filter(Boolean)
            .join(" · ")}
        </p>
        <p class="faint">Select a warrior to see what it decided, and why.</p>
      </Section>
    </>
  );
}

function Objective({
  session: { player, recording, styleOf, formatter },
  side,
}: SessionProps & { side: number }) {
  const { objective, shop } = recording.setup.sides[side] ?? {};
  const hasPoints = shop && seesAllOf(recording.setup, player.viewpoint.value, side);
  const points = hasPoints
    ? ` · ${plural(player.moment.value.state.sides[side]?.points ?? 0, "point")}`
    : "";
  return (
    <div class="headline">
      <NameTag style={styleOf(side)} name={formatter.value.faction(side)} />
      <span class="faint">{objective && objectiveName(objective) + points}</span>
    </div>
  );
}

/** The findings on a finished battle. A click on one goes to the tick that it tells of. */
function Explanation({ session: { player, recording, formatter, ownSide } }: SessionProps) {
  player.revision.value; // A live battle's end may come at any time.
  const { end } = recording.latest;
  const findings = useMemo(
    () => explain(recording, formatter.value),
    [recording, formatter.value, end],
  );
  // Under a delay, a person who plays is never sent the enemy's last events.
  const isWhole = ownSide === null || recording.setup.delay === 0;
  if (!end || !isWhole || !seesEverySide(recording.setup, player.viewpoint.value)) return null;
  return (
    <Section title={end.winners ? "Why it was won" : "How it was drawn"}>
      <b>{`Tick ${end.tick}: ${formatter.value.result(end)}.`}</b>
      <ul class="findings">
        {findings.map(({ text, tick }) => (
          <li key={text}>
            {text}{" "}
            {tick !== undefined && (
              <button
                type="button"
                title={`Go to tick ${tick}`}
                onClick={() => player.pauseAt(tick)}
              >
                Show
              </button>
            )}
          </li>
        ))}
      </ul>
    </Section>
  );
}
