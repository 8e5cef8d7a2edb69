/** What the inspector shows while nobody is selected: the sides, their luck, and the record. */

import { objectiveName } from "../replay/narrator";
import { isPrivy } from "../replay/viewpoint";
import { Named, Section } from "../ui/widgets";
import { counted } from "../words";
import type { SessionProps } from "./session";

export function Overview({ session: { player, recording, heraldry, origin } }: SessionProps) {
  const { sides, map, fog, delay } = recording.setup;
  const { state } = player.moment.value;
  return (
    <>
      <header>
        <h2>{sides.map((side) => side.faction).join(" against ")}</h2>
      </header>
      <p class="faint">Select a warrior to see what it decided, and why.</p>
      {sides.map(({ faction, objective, shop }, side) => {
        const tally = !fog || isPrivy(player.viewpoint.value, side) ? state.sides[side] : undefined;
        return (
          <section key={faction}>
            <div class="headline">
              <b>
                <Named arms={heraldry(side)} name={faction} />
              </b>
              <span class="faint">{objectiveName(objective)}</span>
            </div>
            {tally && (
              <p>
                {tally.hits} of {counted(tally.attacks, "attack")} on target{" "}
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
            delay && `a delay of ${counted(delay, "tick")}`,
            counted(recording.events.length, "event"),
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
