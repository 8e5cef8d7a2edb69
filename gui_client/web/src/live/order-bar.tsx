/** The bar in which a person gives orders: a button for each verb, then a target or cell. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Session } from "../battle/session";
import { percent, plural } from "../format";
import type { GivenOrder, Option, Prompt, Warrior } from "../generated/schemas";
import { cellName } from "../replay/event-formatter";
import { cellKey } from "../replay/hex";
import { NameTag, Select } from "../ui/widgets";
import type { Feed } from "./feed";

const MAX_TARGET_BUTTONS = 4;
/** A wait ends early when something happens to the warrior, or comes into view. */
const LONG_WAIT_TICKS = 20;
/** The choices of how many ticks a commander waits. An alert always ends the wait. */
const WAITS = [
  ...[10, 30, 100].map((ticks) => [ticks, `Ask in ${ticks} ticks`] as const),
  [0, "Ask on an alert"] as const,
];

function order(verb: string, more: Partial<GivenOrder> = {}): GivenOrder {
  return { verb, target: null, cells: [], ticks: 1, to: null, ...more };
}

function orderText(session: Session, { verb, target, cells, to }: GivenOrder): string {
  const formatter = session.formatter.value;
  const aim = typeof target === "number" ? formatter.name(target) : target;
  const parts = [to !== null && `${formatter.name(to)}:`, verb, aim, ...cells.map(cellName)];
  return parts.filter(Boolean).join(" ");
}

function costOf(profile: Warrior | undefined, verb: string): string {
  if (verb === "rest" && profile)
    return `${plural(profile.rest.ap, "tick")} · +${profile.rest.recover} EP`;
  const action = profile?.actions[verb];
  if (!action) return "";
  const recovery = action.recovery ? ` + ${action.recovery}` : "";
  const cost = `${plural(action.ap, "tick")}${recovery} · ${action.ep} EP`;
  if (action.kind !== "offensive") return cost;
  return `${cost} · ${percent(action.hit)} for ${action.damage.hp}`;
}

/** The controls for the open prompt, which is for a warrior or for a unit's commander. */
export function OrderBar({ feed, session }: { feed: Feed; session: Session }) {
  const prompt = session === feed.newest.value ? feed.prompt.value : null;
  const [goals] = useState(() => new Map<number, GivenOrder>());
  const [wait, setWait] = useState(30);
  if (!prompt) {
    const isOver = session.player.moment.value.state.end !== null;
    return (
      <div class="order-bar faint">
        {isOver ? "The battle is over." : "Waiting for your next decision…"}
      </div>
    );
  }
  const answer = (orders: GivenOrder[]) => feed.answer(prompt, orders);
  const shared = { session, prompt, answer };
  return (
    <section class="order-bar prompting" aria-label="Your orders" key={prompt.id}>
      <NameTag
        style={session.styleOf(prompt.side)}
        name={session.formatter.value.name(prompt.actor)}
      />
      {prompt.actor < session.recording.setup.seats.length ? (
        <WarriorOrders {...shared} goals={goals} />
      ) : (
        <UnitOrders {...shared} wait={wait} setWait={setWait} />
      )}
    </section>
  );
}

interface PromptProps {
  session: Session;
  prompt: Prompt;
  answer: (orders: GivenOrder[]) => void;
}

/** A warrior's verbs. `go` takes one step, so its last goal is offered again. */
function WarriorOrders(props: PromptProps & { goals: Map<number, GivenOrder> }) {
  const { session, prompt, answer, goals } = props;
  useLayoutEffect(() => session.select(prompt.actor), [session, prompt]);
  const give = (given: GivenOrder) => {
    if (given.verb === "go") goals.set(prompt.actor, given);
    answer([given]);
  };
  const goal = goals.get(prompt.actor);
  const here = session.recording.latest.warriors[prompt.actor]?.cell;
  const isEnRoute = here && goal?.cells.some((cell) => cellKey(cell) !== cellKey(here));
  return (
    <Verbs session={session} prompt={prompt} give={give}>
      {here && (
        <button type="button" onClick={() => give(order("wait", { ticks: LONG_WAIT_TICKS }))}>
          keep watch <small>up to {LONG_WAIT_TICKS} ticks</small>
        </button>
      )}
      {goal && isEnRoute && (
        <button type="button" class="primary" onClick={() => give(goal)}>
          {orderText(session, goal)}
        </button>
      )}
    </Verbs>
  );
}

/** A commander's verbs. Orders are queued, and then sent together. */
function UnitOrders(props: PromptProps & { wait: number; setWait: (ticks: number) => void }) {
  const { session, prompt, answer, wait, setWait } = props;
  const [orders, setOrders] = useState<GivenOrder[]>([]);
  const [to, setTo] = useState<number | null>(null);
  const formatter = session.formatter.value;
  const units = prompt.units.map((unit) => [unit, formatter.name(unit)] as const);
  const add = (given: GivenOrder) => setOrders([...orders, given]);
  return (
    <>
      <span class="faint">{prompt.alerts.join(", ").replaceAll("_", " ")}</span>
      {prompt.units.length > 0 && (
        <Select<number | null>
          label="Whom to order"
          value={to}
          options={[[null, "Everyone"], ...units]}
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
      <span class="send-controls">
        {orders.map((given) => (
          <button
            key={given}
            type="button"
            class="queued"
            title="Take this order back"
            onClick={() => setOrders(orders.filter((other) => other !== given))}
          >
            {orderText(session, given)} ×
          </button>
        ))}
        <Select label="When to ask again" value={wait} options={WAITS} onChange={setWait} />
        <button
          type="button"
          class="primary"
          onClick={() => answer([...orders, order("wait", { ticks: wait })])}
        >
          {orders.length > 0 ? "Send orders" : "Continue"}
        </button>
      </span>
    </>
  );
}

interface VerbsProps extends Omit<PromptProps, "answer"> {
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
    session.targeting.value = {
      seats: targets,
      cells,
      onPick: ({ seat, cell }) => {
        if (seat !== null && targets.includes(seat)) finish(verb, { target: seat });
        else if (cell && (anywhere || legal.has(cellKey(cell))))
          finish(verb, { cells: [[...cell]] });
      },
    };
    return () => {
      session.targeting.value = null;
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
  const profile = session.recording.latest.warriors[prompt.actor]?.profile;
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
      {targets.length <= MAX_TARGET_BUTTONS &&
        targets.map((target) => (
          <button key={target} type="button" onClick={() => finish(verb, { target })}>
            {session.formatter.value.name(target)}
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
