/** Why a warrior did what it did: its mind's notes, its orders, and what its side knew. */

import type { Note } from "../generated/schemas";
import { ACCENT, FAINT } from "../palette";
import { recipient } from "../replay/event";
import { type Fighter, present } from "../replay/state";
import { chainOfCommand, ghosts, orderFor, sees } from "../replay/viewpoint";
import { IconButton, Meter, Section } from "../ui/widgets";
import { counted } from "../words";
import type { SessionProps } from "./session";

type Props = SessionProps & { fighter: Fighter };

const precise = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** Its last refused order, which stands out until it has made a later decision. */
export function Refusal({ session, fighter: { decision, seat } }: Props) {
  const refusal = session.player.moment.value.state.refusals.get(seat);
  if (!refusal) return null;
  return (
    <p class={decision && decision.since > refusal.tick ? "faint" : "refusal"}>
      Refused at tick {refusal.tick}: {session.narrator.value.refusal(refusal)}.
    </p>
  );
}

export function Decision({ session, fighter: { decision, doing, seat } }: Props) {
  const { player, recording } = session;
  const narrator = session.narrator.value;
  if (!decision) return null;
  // A mind that was given time to think made its note before its action began.
  const lane = recording.lanes[seat];
  const previous =
    lane?.spans.findLast((span) => !span.forced && span.event < decision.index)?.start ?? -1;
  const late = lane?.spanAt(decision.index)?.late;
  const notes = recording.notesOf(seat, decision.since).filter((note) => note.tick > previous);
  return (
    <Section title={`Decision at tick ${decision.since}`}>
      <div class="headline">
        <b>{narrator.intent(decision)}</b>
        <span class="faint">
          {doing?.index === decision.index ? `due at tick ${decision.due}` : "over"}
        </span>
        <IconButton
          icon="previous"
          label="Previous decision"
          onClick={() => player.stepDecision(-1)}
        />
        <IconButton icon="next" label="Next decision" onClick={() => player.stepDecision(1)} />
      </div>
      {!!late && <p class="faint">It had waited {counted(late, "tick")} for this order.</p>}
      {notes.map((note) => (
        <NoteCard key={note} note={note} chosen={narrator.verb(decision)} />
      ))}
    </Section>
  );
}

function NoteCard({ note, chosen }: { note: Note; chosen?: string }) {
  const values = Object.entries(note.values).sort(([, a], [, b]) => b - a);
  const least = Math.min(0, ...Object.values(note.values));
  const range = Math.max(0, ...Object.values(note.values)) - least || 1;
  return (
    <>
      {note.text && <blockquote>{note.text}</blockquote>}
      <div class="bars">
        {values.map(([name, value]) => (
          <div key={name} class={name === chosen ? "chosen" : "faint"}>
            <span>{name}</span>
            <Meter fraction={(value - least) / range} colour={name === chosen ? ACCENT : FAINT} />
            <span>{precise.format(value)}</span>
          </div>
        ))}
      </div>
      {note.marks.map(
        ({ label, values: tints }) =>
          tints.length > 0 && (
            <p key={label} class="scale faint">
              {label} {precise.format(Math.min(...tints))} <i />{" "}
              {precise.format(Math.max(...tints))}
            </p>
          ),
      )}
      {note.seconds !== null && (
        <p class="faint">Thought for {precise.format(1000 * note.seconds)} ms.</p>
      )}
    </>
  );
}

export function Orders({ session, fighter: { seat } }: Props) {
  const { player, recording } = session;
  const narrator = session.narrator.value;
  const { state } = player.moment.value;
  const commanders = chainOfCommand(recording.setup, seat);
  const order = orderFor(recording.setup, state, seat);
  const notes = commanders.flatMap((unit) => recording.notesOf(unit, player.tick.value));
  const refusals = commanders.flatMap((unit) => state.refusals.get(unit) ?? []);
  if (!order && notes.length === 0 && refusals.length === 0) return null;
  return (
    <Section title="Orders">
      {order && (
        <p>
          <b>{narrator.task(order)}</b>{" "}
          <span class="faint">
            for {narrator.name(recipient(order))}, at tick {order.tick}
          </span>
        </p>
      )}
      {refusals.map((refusal) => (
        <p key={refusal.index} class="refusal">
          {narrator.name(refusal.actor)} was refused at tick {refusal.tick}:{" "}
          {narrator.refusal(refusal)}.
        </p>
      ))}
      {notes.map((note) => (
        <NoteCard key={note} note={note} />
      ))}
    </Section>
  );
}

export function Knowledge({ session, fighter: { side } }: Props) {
  const { player, recording, ownSide } = session;
  const { sides, fog, delay } = recording.setup;
  if (!fog && !delay) return null;
  const { state } = player.moment.value;
  const inSight = present(state).filter(
    (other) => !other.death && sides[other.side]?.team !== sides[side]?.team && sees(side, other),
  );
  const isTaken = player.viewpoint.value === side;
  const look = () => {
    session.seeAs(isTaken ? null : side);
  };
  return (
    <Section title="Enemies that its side knows of">
      {delay > 0 && (
        <p>Its mind knew them only as they were {counted(delay, "tick")} before this picture.</p>
      )}
      {fog && (
        <div class="headline">
          <span>
            {inSight.length} in sight, {ghosts(state, side).length} remembered
          </span>
          {ownSide === null && (
            <button type="button" aria-pressed={isTaken} onClick={look}>
              See as it does
            </button>
          )}
        </div>
      )}
    </Section>
  );
}
