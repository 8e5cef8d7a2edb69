/** The numbers behind a fight: an attack's chance and roll, and what a warrior can do. */

import { codes } from "../generated/events";
import type { Warrior } from "../generated/schemas";
import { ACTIVITY_COLOURS } from "../palette";
import type { Action } from "../replay/profile";
import type { Blow } from "../replay/state";
import { Section, share } from "../ui/widgets";
import { percent } from "../words";
import type { SessionProps } from "./session";

const FACTORS = ["footing", "cover", "height", "boost"] as const;

export function BlowCard({ session, title, blow }: SessionProps & { title: string; blow: Blow }) {
  const narrator = session.narrator.value;
  const { attack, odds } = blow;
  const attacker = narrator.hides(attack.actor, attack)
    ? "someone unseen"
    : narrator.name(attack.actor);
  const factors = FACTORS.flatMap((name) =>
    odds && odds[name] !== codes.WHOLE ? `× ${name} ${(odds[name] / codes.WHOLE).toFixed(2)}` : [],
  );
  return (
    <Section title={`${title}, tick ${attack.tick}`}>
      <p>
        {attacker} {narrator.tell(attack)}
      </p>
      <div class="bars">
        <Roll
          name="hit"
          chance={attack.chance}
          roll={attack.roll}
          colour={ACTIVITY_COLOURS.attack}
        />
        <Roll
          name="block"
          chance={attack.block_chance}
          roll={attack.block_roll}
          colour={ACTIVITY_COLOURS.defend}
        />
      </div>
      {odds && (
        <p class="faint">{[`Base ${percent(odds.base / codes.WHOLE)}`, ...factors].join(" ")}</p>
      )}
    </Section>
  );
}

/** The chance as a bar, and the roll as a pin. A pin on the bar is a success. */
function Roll({
  name,
  chance,
  roll,
  colour,
}: {
  name: string;
  chance: number;
  roll: number;
  colour: string;
}) {
  if (roll < 0) return null;
  return (
    <div>
      <span class="faint">{name}</span>
      <span class="meter">
        <span style={{ width: share(chance / codes.WHOLE), background: colour }} />
        <i style={{ left: share(roll / codes.WHOLE) }} />
      </span>
      <span>
        {percent(chance / codes.WHOLE)}{" "}
        <span class="faint">rolled {((100 * roll) / codes.WHOLE).toFixed(1)}</span>
      </span>
    </div>
  );
}

function effectOf(action: Action): string {
  switch (action.kind) {
    case "offensive": {
      const { hp, stun } = action.damage;
      return `${percent(action.hit)} for ${hp} HP${stun ? `, stuns ${stun}` : ""}`;
    }
    case "defensive":
      return `${percent(action.block)} to block ${percent(action.reduce)}`;
    case "misc":
      return [
        action.heal > 0 && `heals ${action.heal}`,
        action.modifier && "boosts",
        action.opens && "opens",
        action.breaches && "breaches",
        action.smoke && "lays smoke",
        ...action.grants,
      ]
        .filter(Boolean)
        .join(", ");
  }
}

function recoveryOf({ recovery, cancel_into }: Action): string {
  if (!recovery) return "";
  return `, recovery ${recovery}${cancel_into.length > 0 ? `, cancels into ${cancel_into.join(" or ")}` : ""}`;
}

export function Actions({ profile }: { profile: Warrior }) {
  return (
    <Section title={`What a ${profile.name} can do`}>
      <table>
        <tbody>
          {Object.entries(profile.actions).map(([name, action]) => (
            <tr key={name}>
              <th>{name}</th>
              <td class="text">
                {effectOf(action)}
                <span class="faint">{recoveryOf(action)}</span>
              </td>
              <td class="faint">{`${action.ap} AP, ${action.ep} EP`}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Section>
  );
}
