/** The inspector's sections on why a warrior acted: its mind's notes, orders and knowledge. */

import { formatNumber, plural } from "../format";
import type { Note } from "../generated/schemas";
import { recipient } from "../replay/event";
import { enteredWarriors, type WarriorState } from "../replay/state";
import { chainOfCommand, ghosts, orderFor, sees } from "../replay/viewpoint";
import { IconButton, Meter, Section } from "../ui/widgets";
import type { SessionProps } from "./session";

type Props = SessionProps & { warrior: WarriorState };

const precise = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** The warrior's last refused order, highlighted until it has made a later decision. */
export function Refusal({ session, warrior: { decision, seat } }: Props) {
  const refusal = session.player.moment.value.state.refusals.get(seat);
  if (!refusal) return null;
  return (
    <p class={decision && decision.since > refusal.tick ? "faint" : "refusal"}>
      Refused at tick {refusal.tick}: {session.formatter.value.refusal(refusal)}.
    </p>
  );
}

/** The warrior's last decision, with its mind's notes on it. */
export function Decision({ session, warrior: { decision, action, seat } }: Props) {
  const { player, recording } = session;
  const formatter = session.formatter.value;
  if (!decision) return null;
  // A mind that was given time to think made its note before its action began.
  const row = recording.timelineRows[seat];
  const previous =
    row?.spans.findLast((span) => !span.forced && span.event < decision.index)?.start ?? -1;
  const late = row?.spanAt(decision.index)?.late;
  const notes = recording.notesOf(seat, decision.since).filter((note) => note.tick > previous);
  return (
    <Section title={`Decision at tick ${decision.since}`}>
      <div class="headline">
        <b>{formatter.action(decision)}</b>
        <span class="faint">
          {action?.index === decision.index ? `due at tick ${decision.due}` : "over"}
        </span>
        <IconButton
          icon="previous"
          label="Previous decision"
          onClick={() => player.stepDecision(-1)}
        />
        <IconButton icon="next" label="Next decision" onClick={() => player.stepDecision(1)} />
      </div>
      {!!late && <p class="faint">It had waited {plural(late, "tick")} for this order.</p>}
      {notes.map((note) => (
        <NoteCard key={note} note={note} chosen={formatter.verb(decision)} />
      ))}
    </Section>
  );
}

function NoteCard({ note, chosen }: { note: Note; chosen?: string }) {
  const values = Object.entries(note.values).sort(([, a], [, b]) => b - a);
  const min = Math.min(0, ...Object.values(note.values));
  const range = Math.max(0, ...Object.values(note.values)) - min || 1;
  return (
    <>
      {note.text && <blockquote>{note.text}</blockquote>}
      <div class="bars">
        {values.map(([name, value]) => (
          <div key={name} class={name === chosen ? "chosen" : "faint"}>
            <span>{name}</span>
            <Meter
              fraction={(value - min) / range}
              colour={name === chosen ? "var(--accent)" : "var(--faint)"}
            />
            <span>{precise.format(value)}</span>
          </div>
        ))}
      </div>
      {note.marks.map(
        ({ label, values: cellValues }) =>
          cellValues.length > 0 && (
            <p key={label} class="scale faint">
              {label} {precise.format(Math.min(...cellValues))} <i />{" "}
              {precise.format(Math.max(...cellValues))}
            </p>
          ),
      )}
      {note.seconds !== null && (
        <p class="faint">Thought for {precise.format(1000 * note.seconds)} ms.</p>
      )}
    </>
  );
}

/** The order that the warrior is under, with its commanders' notes and refused orders. */
export function Orders({ session, warrior: { seat } }: Props) {
  const { player, recording } = session;
  const formatter = session.formatter.value;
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
          <b>{formatter.task(order)}</b>{" "}
          <span class="faint">
            for {formatter.name(recipient(order))}, at tick {order.tick}
          </span>
        </p>
      )}
      {refusals.map((refusal) => (
        <p key={refusal.index} class="refusal">
          {formatter.name(refusal.actor)} was refused at tick {refusal.tick}:{" "}
          {formatter.refusal(refusal)}.
        </p>
      ))}
      {notes.map((note) => (
        <NoteCard key={note} note={note} />
      ))}
    </Section>
  );
}

/** What the warrior's side knows of its enemies. It appears only under fog or a delay. */
export function Knowledge({ session, warrior: { side } }: Props) {
  const { player, recording, ownSide } = session;
  const { sides, fog, delay } = recording.setup;
  if (!fog && !delay) return null;
  const { state } = player.moment.value;
  const inSight = enteredWarriors(state).filter(
    (other) => !other.death && sides[other.side]?.team !== sides[side]?.team && sees(side, other),
  );
  const isViewpoint = player.viewpoint.value === side;
  const toggleViewpoint = () => session.seeAs(isViewpoint ? null : side);
  return (
    <Section title="Enemies that its side knows of">
      {delay > 0 && (
        <p>Its mind knew them only as they were {plural(delay, "tick")} before this moment.</p>
      )}
      {fog && (
        <div class="headline">
          <span>
            {formatNumber(inSight.length)} in sight, {formatNumber(ghosts(state, side).length)}{" "}
            remembered
          </span>
          {ownSide === null && (
            <button type="button" aria-pressed={isViewpoint} onClick={toggleViewpoint}>
              See as it does
            </button>
          )}
        </div>
      )}
    </Section>
  );
}
