/** The inspector while no warrior is selected: each side's objective and luck, and the setup. */

import { plural } from "../format";
import { objectiveName } from "../replay/event-formatter";
import { seesAllOf } from "../replay/viewpoint";
import { NameTag, Section } from "../ui/widgets";
import type { SessionProps } from "./session";

export function Overview({ session: { player, recording, styleOf, origin } }: SessionProps) {
  const { setup } = recording;
  const { sides, map, fog, delay } = setup;
  const { state } = player.moment.value;
  return (
    <>
      <header>
        <h2>{sides.map((side) => side.faction).join(" against ")}</h2>
      </header>
      <p class="faint">Select a warrior to see what it decided, and why.</p>
      {sides.map(({ faction, objective, shop }, side) => {
        const tally = seesAllOf(setup, player.viewpoint.value, side) && state.sides[side];
        return (
          <section key={faction}>
            <div class="headline">
              <b>
                <NameTag style={styleOf(side)} name={faction} />
              </b>
              <span class="faint">{objectiveName(objective)}</span>
            </div>
            {tally && (
              <p>
                {tally.hits} of {plural(tally.attacks, "attack")} on target{" "}
                <span class="faint">({tally.expectedHits.toFixed(1)} expected)</span>
                {shop && `, ${tally.points} points`}
              </p>
            )}
          </section>
        );
      })}
      <Section title="Record">
        <p class="faint">
          {[
            map && `Map ${map.name}`,
            fog && "fog of war",
            delay && `a delay of ${plural(delay, "tick")}`,
            plural(recording.events.length, "event"),
            origin.seed && `seed ${origin.seed}`,
            `rules version ${origin.rules_version}`,
          ]
            .filter(Boolean)
            .join(" · ")}
        </p>
      </Section>
    </>
  );
}
