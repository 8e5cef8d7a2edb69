/** The inspector's sections on combat: an attack's chance and roll, and a warrior's actions. */

import { percent } from "../format";
import { codes } from "../generated/events";
import type { Warrior } from "../generated/schemas";
import { ACTIVITY_COLOURS } from "../palette";
import type { Action } from "../replay/actions";
import type { ResolvedAttack } from "../replay/state";
import { cssPercent, Section } from "../ui/widgets";
import type { SessionProps } from "./session";

const FACTORS = ["footing", "cover", "height", "boost"] as const;

type AttackProps = SessionProps & { title: string; resolved: ResolvedAttack };

/** One attack, with its rolls to hit and to block, and the modifiers of its chance. */
export function AttackCard({ session, title, resolved }: AttackProps) {
  const formatter = session.formatter.value;
  const { attack, odds } = resolved;
  const attacker = formatter.isUnseenIn(attack.actor, attack)
    ? "someone unseen"
    : formatter.name(attack.actor);
  const factors = FACTORS.flatMap((name) =>
    odds && odds[name] !== codes.WHOLE ? `× ${name} ${(odds[name] / codes.WHOLE).toFixed(2)}` : [],
  );
  return (
    <Section title={`${title}, tick ${attack.tick}`}>
      <p>
        {attacker} {formatter.describe(attack)}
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

interface RollProps {
  name: string;
  chance: number;
  roll: number;
  colour: string;
}

/** The chance as a bar, and the roll as a pin. A pin on the bar is a success. */
function Roll({ name, chance, roll, colour }: RollProps) {
  if (roll < 0) return null;
  return (
    <div>
      <span class="faint">{name}</span>
      <span class="meter">
        <span style={{ width: cssPercent(chance / codes.WHOLE), background: colour }} />
        <i style={{ left: cssPercent(roll / codes.WHOLE) }} />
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
  const cancels = cancel_into.length > 0 ? `, cancels into ${cancel_into.join(" or ")}` : "";
  return `, recovery ${recovery}${cancels}`;
}

/** A table of a warrior's actions, with their effects and costs. */
export function Actions({ profile }: { profile: Warrior }) {
  return (
    <Section title={`What this ${profile.name} can do`}>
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
