/** The strip above the field: each team's sides with their strength, and the battle's result. */

import { formatNumber, plural } from "../format";
import { enteredWarriors } from "../replay/state";
import { teamsOf } from "../replay/teams";
import { sees, seesAllOf } from "../replay/viewpoint";
import { Meter, NameTag } from "../ui/widgets";
import type { SessionProps } from "./session";

export function Scoreboard({ session }: SessionProps) {
  const { recording, formatter, teamColour } = session;
  const { setup } = recording;
  return (
    <div class={setup.sides.length === 2 ? "scoreboard pair" : "scoreboard"}>
      {teamsOf(setup).map((team) => (
        <section
          key={team[0]}
          class={team.length > 1 ? "team allied" : "team"}
          aria-label={formatter.value.factions(team)}
          style={{ flexGrow: team.length, borderColor: teamColour(team[0] ?? 0) }}
        >
          {team.map((side) => (
            <Score key={side} session={session} side={side} />
          ))}
        </section>
      ))}
      <Result session={session} />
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
  const standing = formatNumber(living.length);
  const count =
    army.length > 1 ? `${standing} of ${formatNumber(army.length)}` : `${formatNumber(hp)} HP`;
  const [faction, mind] = [formatter.value.faction(side), origin.minds[side]];
  const since = isKnown ? (state.sides[side]?.holdingSince ?? null) : null;
  const needed = recording.setup.sides[side]?.objective.ticks;
  const held = player.tick.value - (since ?? 0);
  return (
    <div class="score">
      <NameTag style={styleOf(side)} name={faction} />
      {since === null ? (
        <span class="faint mind" title={mind}>
          {mind !== faction && mind}
        </span>
      ) : (
        <span class="holding">
          holding {needed ? `${formatNumber(held)}/${formatNumber(needed)}` : plural(held, "tick")}
        </span>
      )}
      <b>{isKnown ? count : `${standing} in sight`}</b>
      <Meter fraction={isKnown ? hp / (fullHp || 1) : 0} colour={styleOf(side).colour} />
    </div>
  );
}

function Result({ session: { player, formatter } }: SessionProps) {
  const { end } = player.moment.value.state;
  return end && <p class="result">{formatter.value.result(end)}</p>;
}
