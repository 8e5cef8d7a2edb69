/** Each side's strength, and the battle's result, shown over the scene. */

import { plural } from "../format";
import { enteredWarriors } from "../replay/state";
import { sees, seesAllOf } from "../replay/viewpoint";
import { Meter, NameTag } from "../ui/widgets";
import type { SessionProps } from "./session";

export function Scoreboard({ session }: SessionProps) {
  return (
    <div class="scoreboard">
      {session.recording.setup.sides.map(({ faction }, side) => (
        <Score key={faction} session={session} side={side} />
      ))}
    </div>
  );
}

function Score({ session, side }: SessionProps & { side: number }) {
  const { player, recording, styleOf, formatter, origin } = session;
  const { state } = player.moment.value;
  const viewpoint = player.viewpoint.value;
  const army = enteredWarriors(state).filter((warrior) => warrior.side === side);
  const living = army.filter((warrior) => !warrior.death && sees(viewpoint, warrior));
  const hp = living.reduce((sum, warrior) => sum + Math.max(0, warrior.hp), 0);
  const fullHp = army.reduce((sum, warrior) => sum + warrior.profile.hp, 0);
  const isKnown = seesAllOf(recording.setup, viewpoint, side);
  const count = army.length > 1 ? `${living.length} of ${army.length}` : `${hp} HP`;
  const [faction, mind] = [formatter.value.faction(side), origin.minds[side]];
  const since = state.sides[side]?.holdingSince ?? null;
  const needed = recording.setup.sides[side]?.objective.ticks;
  return (
    <div class="score">
      <NameTag style={styleOf(side)} name={faction} />
      <span class="faint mind">{mind !== faction && mind}</span>
      <b>{isKnown ? count : `${living.length} in sight`}</b>
      {isKnown && <Meter fraction={hp / (fullHp || 1)} colour={styleOf(side).colour} />}
      {since !== null && isKnown && (
        <span class="holding">
          Holding for {needed ? `${player.tick.value - since} of ` : ""}
          {plural(needed || player.tick.value - since, "tick")}
        </span>
      )}
    </div>
  );
}

export function Result({ session: { player, formatter } }: SessionProps) {
  const { end } = player.moment.value.state;
  return end && <p class="result">{formatter.value.result(end)}</p>;
}
