/** Where a person decides: a button for each verb, then a click on its target or cell. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Session } from "../battle/session";
import type { GivenOrder, Option, Prompt, Warrior } from "../generated/schemas";
import { cellKey } from "../replay/hex";
import { cellName } from "../replay/narrator";
import { Choice, Named } from "../ui/widgets";
import { counted, percent } from "../words";
import type { Feed } from "./feed";

const MOST_TARGET_BUTTONS = 4;
/** A wait ends early when something happens to the warrior, or comes into view. */
const LONG_WAIT = 20;
/** In ticks. A commander is also asked whenever there is news. */
const REVIEWS = [10, 30, 100];

function order(verb: string, more: Partial<GivenOrder> = {}): GivenOrder {
  return { verb, target: null, cells: [], ticks: 1, to: null, ...more };
}

function describe(session: Session, { verb, target, cells, to }: GivenOrder): string {
  const narrator = session.narrator.value;
  const aim = typeof target === "number" ? narrator.name(target) : target;
  const parts = [to !== null && `${narrator.name(to)}:`, verb, aim, ...cells.map(cellName)];
  return parts.filter(Boolean).join(" ");
}

function costOf(profile: Warrior | undefined, verb: string): string {
  if (verb === "rest" && profile)
    return `${counted(profile.rest.ap, "tick")} · +${profile.rest.recover} EP`;
  const action = profile?.actions[verb];
  if (!action) return "";
  const recovery = action.recovery ? ` + ${action.recovery}` : "";
  const cost = `${counted(action.ap, "tick")}${recovery} · ${action.ep} EP`;
  if (action.kind !== "offensive") return cost;
  return `${cost} · ${percent(action.hit)} for ${action.damage.hp}`;
}

export function OrderBar({ feed, session }: { feed: Feed; session: Session }) {
  const prompt = session === feed.newest.value ? feed.prompt.value : null;
  const [goals] = useState(() => new Map<number, GivenOrder>());
  const [review, setReview] = useState(30);
  if (!prompt) {
    const isOver = session.player.moment.value.state.end !== null;
    return (
      <div class="order-bar faint">{isOver ? "The battle is over." : "Your orders stand…"}</div>
    );
  }
  const answer = (orders: GivenOrder[]) => feed.answer(prompt, orders);
  const shared = { session, prompt, answer };
  return (
    <section class="order-bar asking" aria-label="Your orders" key={prompt.id}>
      <Named
        arms={session.heraldry(prompt.side)}
        name={session.narrator.value.name(prompt.actor)}
      />
      {prompt.actor < session.recording.setup.seats.length ? (
        <WarriorOrders {...shared} goals={goals} />
      ) : (
        <UnitOrders {...shared} review={review} setReview={setReview} />
      )}
    </section>
  );
}

interface Asking {
  session: Session;
  prompt: Prompt;
  answer: (orders: GivenOrder[]) => void;
}

/** `go` takes one step, so each warrior's last goal is kept for the next. */
function WarriorOrders(props: Asking & { goals: Map<number, GivenOrder> }) {
  const { session, prompt, answer, goals } = props;
  useLayoutEffect(() => session.select(prompt.actor), [session, prompt]);
  const give = (given: GivenOrder) => {
    if (given.verb === "go") goals.set(prompt.actor, given);
    answer([given]);
  };
  const goal = goals.get(prompt.actor);
  const here = session.recording.latest.fighters[prompt.actor]?.cell;
  const isBound = here && goal?.cells.some((cell) => cellKey(cell) !== cellKey(here));
  return (
    <Verbs session={session} prompt={prompt} give={give}>
      {here && (
        <button type="button" onClick={() => give(order("wait", { ticks: LONG_WAIT }))}>
          keep watch <small>up to {LONG_WAIT} ticks</small>
        </button>
      )}
      {goal && isBound && (
        <button type="button" class="primary" onClick={() => give(goal)}>
          {describe(session, goal)}
        </button>
      )}
    </Verbs>
  );
}

function UnitOrders(props: Asking & { review: number; setReview: (ticks: number) => void }) {
  const { session, prompt, answer, review, setReview } = props;
  const [orders, setOrders] = useState<GivenOrder[]>([]);
  const [to, setTo] = useState<number | null>(null);
  const narrator = session.narrator.value;
  const add = (given: GivenOrder) => setOrders([...orders, given]);
  return (
    <>
      <span class="faint">{prompt.alerts.join(", ").replaceAll("_", " ")}</span>
      {prompt.units.length > 0 && (
        <Choice<number | null>
          label="Whom to order"
          value={to}
          options={[[null, "Everyone"], ...prompt.units.map((u) => [u, narrator.name(u)] as const)]}
          onChange={setTo}
        />
      )}
      <Verbs session={session} prompt={prompt} give={(given) => add({ ...given, to })}>
        {prompt.recruits.map((name) => (
          <button key={name} type="button" onClick={() => add(order("recruit", { target: name }))}>
            recruit {name}
          </button>
        ))}
      </Verbs>
      <span class="sending">
        {orders.map((given) => (
          <button
            key={given}
            type="button"
            class="queued"
            title="Take this order back"
            onClick={() => setOrders(orders.filter((other) => other !== given))}
          >
            {describe(session, given)} ×
          </button>
        ))}
        <Choice
          label="When to ask again"
          value={review}
          options={[...REVIEWS.map((t) => [t, `Ask in ${t} ticks`] as const), [0, "Ask on news"]]}
          onChange={setReview}
        />
        <button
          type="button"
          class="primary"
          onClick={() => answer([...orders, order("wait", { ticks: review })])}
        >
          {orders.length > 0 ? "Send orders" : "Carry on"}
        </button>
      </span>
    </>
  );
}

interface VerbsProps extends Omit<Asking, "answer"> {
  give: (order: GivenOrder) => void;
  /** Further buttons, shown until a verb is chosen. */
  children: ComponentChildren;
}

function Verbs({ session, prompt, give, children }: VerbsProps) {
  const [aiming, setAiming] = useState<Option | null>(null);
  const finish = (verb: string, more?: Partial<GivenOrder>) => {
    setAiming(null);
    give(order(verb, more));
  };
  useLayoutEffect(() => {
    if (!aiming) return;
    const { verb, targets, cells, anywhere } = aiming;
    const legal = new Set(cells.map(cellKey));
    session.offer.value = {
      seats: targets,
      cells,
      take: ({ seat, cell }) => {
        if (seat !== null && targets.includes(seat)) finish(verb, { target: seat });
        else if (cell && (anywhere || legal.has(cellKey(cell))))
          finish(verb, { cells: [[...cell]] });
      },
    };
    return () => {
      session.offer.value = null;
    };
  });
  if (aiming) {
    return (
      <Aiming session={session} option={aiming} finish={finish} back={() => setAiming(null)} />
    );
  }
  const choose = (option: Option) => {
    const { verb, bare, targets, cells, anywhere } = option;
    const isPlain = !anywhere && cells.length === 0 && targets.length + Number(bare) === 1;
    if (isPlain) finish(verb, { target: targets[0] ?? null });
    else setAiming(option);
  };
  const profile = session.recording.latest.fighters[prompt.actor]?.profile;
  return (
    <>
      {prompt.options.map((option) => (
        <button key={option.verb} type="button" onClick={() => choose(option)}>
          {option.verb} <small>{costOf(profile, option.verb)}</small>
        </button>
      ))}
      {children}
    </>
  );
}

interface AimingProps {
  session: Session;
  option: Option;
  finish: (verb: string, more?: Partial<GivenOrder>) => void;
  back: () => void;
}

function Aiming({ session, option, finish, back }: AimingProps) {
  const { verb, bare, targets, cells, anywhere } = option;
  const aims = [
    targets.length > 0 && "a ringed warrior",
    cells.length > 0 && "a ringed cell",
    anywhere && "any cell",
  ];
  return (
    <>
      <span>
        <b>{verb}</b>: click {aims.filter(Boolean).join(" or ")}
      </span>
      {targets.length <= MOST_TARGET_BUTTONS &&
        targets.map((target) => (
          <button key={target} type="button" onClick={() => finish(verb, { target })}>
            {session.narrator.value.name(target)}
          </button>
        ))}
      {bare && (
        <button type="button" onClick={() => finish(verb)}>
          Just {verb}
        </button>
      )}
      <button type="button" onClick={back}>
        Cancel
      </button>
    </>
  );
}
