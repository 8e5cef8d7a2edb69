/** A commander's controls. Orders and recruits are queued, and then sent together. */

import { useState } from "preact/hooks";
import type { Session } from "../battle/session";
import { plural } from "../format";
import type { Prompt } from "../generated/schemas";
import { Select } from "../ui/widgets";
import { type OrderDraft, order } from "./order-draft";
import { alertText, orderText, taskHelp } from "./order-help";
import { OrderButton, Verbs } from "./verbs";

const WAITS = [
  ...[10, 30, 100].map((ticks) => [ticks, `Ask in ${ticks} ticks`] as const),
  [0, "Ask on an alert"] as const,
];

interface DraftProps {
  session: Session;
  prompt: Prompt;
  draft: OrderDraft;
}

/** The name of those whom an order is for: a unit, or with null all under the commander. */
function recipientName({ formatter }: Session, { actor }: Prompt, to: number | null): string {
  return to === null ? `all of ${formatter.value.name(actor)}` : formatter.value.name(to);
}

export function UnitOrders({ send, ...props }: DraftProps & { send: () => void }) {
  const { session, prompt, draft } = props;
  const [to, setTo] = useState<number | null>(null);
  const recipients = [null, ...prompt.units].map(
    (unit) => [unit, recipientName(session, prompt, unit)] as const,
  );
  return (
    <>
      <div class="choices">
        <p>{alertText(prompt.alerts)}</p>
        <p class="recipient">
          <b>Orders for</b>{" "}
          {recipients.length > 1 ? (
            <Select label="Whom to order" value={to} options={recipients} onChange={setTo} />
          ) : (
            <b>{recipientName(session, prompt, to)}</b>
          )}
        </p>
        <Verbs
          session={session}
          options={prompt.options}
          helpFor={taskHelp}
          give={(given) => draft.add(prompt, { ...given, to })}
        >
          <Shop {...props} />
        </Verbs>
      </div>
      <footer>
        <Queue {...props} />
        <Select
          label="When to ask again"
          value={draft.wait.value}
          options={WAITS}
          onChange={(ticks) => {
            draft.wait.value = ticks;
          }}
        />
        <button type="button" class="primary" onClick={send}>
          {draft.ordersFor(prompt).length > 0 ? "Send orders" : "Continue"}
        </button>
      </footer>
    </>
  );
}

/** The reinforcements on offer. Those that the queue leaves no points or room for are disabled. */
function Shop({ session, prompt, draft }: DraftProps) {
  const { profiles, sides } = session.recording.setup;
  const offered = sides[prompt.side]?.shop?.profiles.flatMap((index) => profiles[index] ?? []);
  if (!offered || prompt.reserves === 0) return null;
  const bought = draft
    .ordersFor(prompt)
    .flatMap(
      ({ verb, target }) => offered.find(({ name }) => verb === "recruit" && name === target) ?? [],
    );
  const points = bought.reduce((left, { cost }) => left - cost, prompt.points);
  const room = prompt.reserves - bought.length;
  return (
    <section aria-label="Recruits">
      <p>
        <b>Recruit</b>{" "}
        <span class="faint">
          {plural(points, "point")} left · room for {room}
        </span>
      </p>
      <div class="orders shop">
        {offered.map(({ name, cost }) => (
          <OrderButton
            key={name}
            name={name}
            cost={`${cost} pts`}
            effect=""
            disabled={cost > points || room === 0}
            onClick={() => draft.add(prompt, order("recruit", { target: name }))}
          />
        ))}
      </div>
    </section>
  );
}

function Queue({ session, prompt, draft }: DraftProps) {
  const orders = draft.ordersFor(prompt);
  return (
    <div class="queue">
      {orders.length === 0 && <span class="faint">Earlier orders stand until replaced.</span>}
      {orders.map((given) => (
        <button
          key={given}
          type="button"
          class="queued"
          title="Take this order back"
          onClick={() => draft.remove(prompt, given)}
        >
          {given.verb !== "recruit" && `${recipientName(session, prompt, given.to)}: `}
          {orderText(session, given)} ×
        </button>
      ))}
    </div>
  );
}
