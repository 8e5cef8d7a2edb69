/** The side panel on the selected warrior: its state, its decisions and its knowledge. */

import { formatNumber } from "../format";
import { statesHeld } from "../replay/actions";
import { perceives } from "../replay/event";
import { cellName } from "../replay/event-formatter";
import type { ResolvedAttack, WarriorState } from "../replay/state";
import { canInspect, chainOfCommand, sees, sideOf } from "../replay/viewpoint";
import { IconButton, Meter, NameTag } from "../ui/widgets";
import { Actions, AttackCard } from "./combat";
import { Decision, Knowledge, Orders, Refusal } from "./decision";
import { Overview } from "./overview";
import type { SessionProps } from "./session";

export function Inspector({ session }: SessionProps) {
  const seat = session.player.selected.value;
  return (
    <section class="inspector" aria-label="Inspector">
      {seat === null ? <Overview session={session} /> : <Details session={session} seat={seat} />}
    </section>
  );
}

function Details({ session, seat }: SessionProps & { seat: number }) {
  const { player, styleOf } = session;
  const formatter = session.formatter.value;
  const viewpoint = player.viewpoint.value;
  const side = sideOf(session.recording.setup, seat);
  const current = player.moment.value.state.warriors[seat];
  // The player changes warriors in place, and only a new object makes the parts below render.
  const warrior = current && sees(viewpoint, current) ? { ...current } : undefined;
  const sighting = current?.lastSeen[viewpoint ?? -1];
  const wasKilled = (warrior?.death?.target ?? -1) >= 0;
  const cardOf = (title: string, resolved?: ResolvedAttack | null) =>
    resolved &&
    perceives(viewpoint, resolved.attack.seen_by) && (
      <AttackCard session={session} title={title} resolved={resolved} />
    );
  const units = chainOfCommand(session.recording.setup, seat).slice(0, -1).reverse();
  return (
    <>
      <header>
        <h2>
          <NameTag style={styleOf(side)} name={formatter.name(seat)} />
        </h2>
        <span class="faint">
          {[formatter.faction(side), warrior?.cell && cellName(warrior.cell)]
            .filter(Boolean)
            .join(" · ")}
        </span>
        <IconButton icon="close" label="Select nobody" onClick={() => session.select(null)} />
      </header>
      {units.length > 0 && (
        <p class="faint">Unit: {units.map((unit) => formatter.name(unit)).join(" / ")}</p>
      )}
      {warrior ? (
        <>
          <Vitals session={session} warrior={warrior} />
          {wasKilled && cardOf("Killing blow", warrior.attackTaken)}
          {canInspect(viewpoint, side) && (
            <>
              <Refusal session={session} warrior={warrior} />
              <Decision session={session} warrior={warrior} />
              <Orders session={session} warrior={warrior} />
              <Knowledge session={session} warrior={warrior} />
            </>
          )}
          {cardOf("Last attack made", warrior.attackMade)}
          {!wasKilled && cardOf("Last attack suffered", warrior.attackTaken)}
          <Actions profile={warrior.profile} />
        </>
      ) : (
        <p class="faint">
          {sighting
            ? `Last seen at tick ${sighting.tick}, with ${sighting.hp} HP.`
            : "Not on the field, or not in sight."}
        </p>
      )}
    </>
  );
}

function Vitals({ session, warrior }: SessionProps & { warrior: WarriorState }) {
  const { hp, ep, profile, action, stun, recovery, death, boostedUntil, seat } = warrior;
  const tags = [
    session.recording.setup.seats[seat]?.leader && "leader",
    ...statesHeld(profile, warrior.states),
    boostedUntil > session.player.tick.value && `boosted until tick ${boostedUntil}`,
    stun && `stunned until tick ${stun.until}`,
    recovery && `recovering until tick ${recovery.until}`,
    action?.forced && `exhausted: resting until tick ${action.due}`,
    death && `died at tick ${death.tick}`,
  ].filter((tag) => typeof tag === "string");
  return (
    <>
      <div class="bars">
        <span class="faint">HP</span>
        <Meter fraction={hp / profile.hp} colour="var(--health)" />
        <span>{`${formatNumber(hp)} / ${formatNumber(profile.hp)}`}</span>
        <span class="faint">EP</span>
        <Meter fraction={ep / (profile.ep || 1)} colour="var(--energy)" />
        <span>{`${formatNumber(ep)} / ${formatNumber(profile.ep)}`}</span>
      </div>
      <p class="tags">
        {tags.map((tag) => (
          <span key={tag}>{tag}</span>
        ))}
      </p>
    </>
  );
}
