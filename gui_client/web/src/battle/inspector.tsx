/** The selected warrior: its state, what it decided and why, and what it knew. */

import { ENERGY, HEALTH } from "../palette";
import { perceives } from "../replay/event";
import { cellName } from "../replay/narrator";
import { statesHeld } from "../replay/profile";
import type { Fighter } from "../replay/state";
import { isPrivy, sees } from "../replay/viewpoint";
import { IconButton, Meter, Named } from "../ui/widgets";
import { Actions, BlowCard } from "./combat";
import { Decision, Knowledge, Orders, Refusal } from "./decision";
import { Overview } from "./overview";
import type { SessionProps } from "./session";

export function Inspector({ session }: SessionProps) {
  const seat = session.player.selected.value;
  return (
    <section class="inspector" aria-label="Inspector">
      {seat === null ? <Overview session={session} /> : <Warrior session={session} seat={seat} />}
    </section>
  );
}

function Warrior({ session, seat }: SessionProps & { seat: number }) {
  const { player, heraldry } = session;
  const narrator = session.narrator.value;
  const viewpoint = player.viewpoint.value;
  const side = narrator.sideOf(seat) ?? -1;
  const current = player.moment.value.state.fighters[seat];
  // The player changes fighters in place, and only a new object makes the parts below render.
  const fighter = current && sees(viewpoint, current) ? { ...current } : undefined;
  const sighting = current?.lastSeen[viewpoint ?? -1];
  const blows = [
    ["Last attack made", fighter?.dealt],
    ["Last attack suffered", fighter?.taken],
  ] as const;
  return (
    <>
      <header>
        <h2>
          <Named arms={heraldry(side)} name={narrator.name(seat)} />
        </h2>
        <span class="faint">
          {[narrator.faction(side), fighter?.cell && cellName(fighter.cell)]
            .filter(Boolean)
            .join(" · ")}
        </span>
        <IconButton icon="close" label="Select nobody" onClick={() => session.select(null)} />
      </header>
      {fighter ? (
        <>
          <Vitals session={session} fighter={fighter} />
          {isPrivy(viewpoint, side) && (
            <>
              <Refusal session={session} fighter={fighter} />
              <Decision session={session} fighter={fighter} />
              <Orders session={session} fighter={fighter} />
              <Knowledge session={session} fighter={fighter} />
            </>
          )}
          {blows.map(
            ([title, blow]) =>
              blow &&
              perceives(viewpoint, blow.attack.seen_by) && (
                <BlowCard key={title} session={session} title={title} blow={blow} />
              ),
          )}
          <Actions profile={fighter.profile} />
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

function Vitals({ session, fighter }: SessionProps & { fighter: Fighter }) {
  const { hp, ep, profile, doing, stun, recovery, death, boostedUntil, seat } = fighter;
  const tags = [
    session.recording.setup.seats[seat]?.leader && "leader",
    ...statesHeld(profile, fighter.states),
    boostedUntil > session.player.tick.value && `boosted until tick ${boostedUntil}`,
    stun && `stunned until tick ${stun.until}`,
    recovery && `recovering until tick ${recovery.until}`,
    doing?.forced && `exhausted: resting until tick ${doing.due}`,
    death && `fell at tick ${death.tick}`,
  ].filter((tag) => typeof tag === "string");
  return (
    <>
      <div class="bars">
        <span class="faint">HP</span>
        <Meter fraction={hp / profile.hp} colour={HEALTH} />
        <span>{`${hp} / ${profile.hp}`}</span>
        <span class="faint">EP</span>
        <Meter fraction={ep / (profile.ep || 1)} colour={ENERGY} />
        <span>{`${ep} / ${profile.ep}`}</span>
      </div>
      <p class="tags">
        {tags.map((tag) => (
          <span key={tag}>{tag}</span>
        ))}
      </p>
    </>
  );
}
