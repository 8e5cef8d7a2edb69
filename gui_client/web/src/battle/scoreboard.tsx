/** How each side stands, over the picture. */

import { present } from "../replay/state";
import { isPrivy, sees } from "../replay/viewpoint";
import { Meter, Named } from "../ui/widgets";
import { counted } from "../words";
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
  const { player, recording, heraldry, narrator, origin } = session;
  const { state } = player.moment.value;
  const viewpoint = player.viewpoint.value;
  const army = present(state).filter((fighter) => fighter.side === side);
  const living = army.filter((fighter) => !fighter.death && sees(viewpoint, fighter));
  const hp = living.reduce((sum, fighter) => sum + Math.max(0, fighter.hp), 0);
  const fullHp = army.reduce((sum, fighter) => sum + fighter.profile.hp, 0);
  const isKnown = !recording.setup.fog || isPrivy(viewpoint, side);
  const count = army.length > 1 ? `${living.length} of ${army.length}` : `${hp} HP`;
  const [faction, mind] = [narrator.value.faction(side), origin.minds[side]];
  const since = state.sides[side]?.holdingSince ?? null;
  const needed = recording.setup.sides[side]?.objective.ticks;
  return (
    <div class="score">
      <Named arms={heraldry(side)} name={faction} />
      <span class="faint mind">{mind !== faction && mind}</span>
      <b>{isKnown ? count : `${living.length} in sight`}</b>
      {isKnown && <Meter fraction={hp / (fullHp || 1)} colour={heraldry(side).colour} />}
      {since !== null && isKnown && (
        <span class="holding">
          Holding for {needed ? `${player.tick.value - since} of ` : ""}
          {counted(needed || player.tick.value - since, "tick")}
        </span>
      )}
    </div>
  );
}

export function Result({ session: { player, narrator } }: SessionProps) {
  const { end } = player.moment.value.state;
  return end && <p class="result">{narrator.value.result(end)}</p>;
}
