/** The rules of this contest: its game, time limits, warriors and map, and how to start. */

import { useFetched } from "../api";
import { formatNumber, plural } from "../format";
import type { ContestRules, Objective, Setup } from "../generated/schemas";
import { MapCard } from "./rules-map";
import { WarriorCard } from "./rules-warrior";

export function RulesPage({ login }: { login: string | null }) {
  const { data: rules, error } = useFetched<ContestRules>("/rules");
  if (!rules) return <p class="faint">{error ?? "Loading…"}</p>;
  const { setup } = rules;
  return (
    <>
      <div class="columns">
        <Game rules={rules} />
        <TimeLimits rules={rules} />
      </div>
      <Commands file={`${login ?? "YOUR-LOGIN"}.env`} />
      {setup.map && <MapCard map={setup.map} changes={rules.map_changes} />}
      {setup.profiles.map((warrior, index) => (
        <WarriorCard key={index} warrior={warrior} moves={!!setup.map} />
      ))}
    </>
  );
}

function objectiveText({ kind, place, ticks, count }: Objective): string {
  const duration = ticks ? `for ${plural(ticks, "tick")}` : "to the end";
  return {
    kill: "kill every enemy",
    hold: `hold ${place} ${duration}`,
    reach: `bring ${plural(count, "warrior")} to ${place}`,
    defend: `defend ${place} ${duration}`,
    escort: `bring its leader to ${place}`,
    protect: `keep its leader alive ${duration}`,
    survive: `survive ${duration}`,
  }[kind];
}

function sideText({ seats, profiles, sides }: Setup, side: number): string {
  const counts = new Map<string, number>();
  const oneOf = new Intl.ListFormat("en-GB", { type: "disjunction" });
  const namesOf = (indexes: number[]) => oneOf.format(indexes.map((i) => profiles[i]?.name ?? ""));
  for (const seat of seats.filter((each) => each.side === side && !each.reserve)) {
    counts.set(namesOf(seat.profiles), (counts.get(namesOf(seat.profiles)) ?? 0) + 1);
  }
  const army = [...counts].map(([name, count]) => `${count} × ${name}`).join(", ");
  const { objective, shop } = sides[side] ?? {};
  const income = shop?.income ? `, and ${shop.income} more every ${shop.every} ticks,` : "";
  const buys = shop
    ? ` It has ${shop.points} points${income} to buy ${namesOf(shop.profiles)}.`
    : "";
  return `has ${army}, and must ${objective && objectiveText(objective)}.${buys}`;
}

function Game({ rules: { description, battles, setup } }: { rules: ContestRules }) {
  const [first, second] = [sideText(setup, 0), sideText(setup, 1)];
  const { stop, fog, sight, delay } = setup;
  const reaction = Math.max(...setup.seats.map((seat) => seat.reaction));
  const items = [
    `A pairing is ${plural(battles, "battle")} against one opponent, half from each side.`,
    ...(first === second ? [`Each side ${first}`] : [`One side ${first}`, `The other ${second}`]),
    `A battle lasts at most ${plural(stop.ticks, "tick")}. A draw counts as half a win.`,
    stop.action && `It stops when ${stop.action.warrior} does ${stop.action.action}.`,
    setup.units.some((unit) => unit.mind) && "Your mind also commands the side’s units.",
    fog && `There is fog: a warrior sees ${plural(sight, "cell")}.`,
    delay > 0 && `You see the enemy as it was ${plural(delay, "tick")} ago.`,
    reaction > 0 && `An order takes effect ${plural(reaction, "tick")} after it is asked for.`,
  ];
  return (
    <section class="card prose" aria-label="The game">
      <h3>The game</h3>
      {description && <p>{description}</p>}
      <ul>{items.map((item) => item && <li key={item}>{item}</li>)}</ul>
    </section>
  );
}

function TimeLimits({ rules: { time, lanes, clock } }: { rules: ContestRules }) {
  return (
    <section class="card prose" aria-label="Time limits">
      <h3>Time limits</h3>
      <ul>
        <li>
          Your mind plays {plural(lanes, "battle")} at once. A turn asks for all the decisions that
          they are waiting for.
        </li>
        <li>
          A turn may take {formatNumber(time.turn)} s, and{" "}
          <b>{formatNumber(1000 * time.request)} ms for each decision</b> in it. Any more comes from
          a bank of {formatNumber(time.bank)} s for the pairing.
        </li>
        {clock && <li>Battles run at {formatNumber(clock)} ticks a second, and do not wait.</li>}
        <li>
          On the ladder, a mind that misses a turn leaves its pairing. In a graded round, one that
          misses {time.misses} in a row forfeits.
        </li>
      </ul>
    </section>
  );
}

function Commands({ file }: { file: string }) {
  return (
    <section class="card prose" aria-label="How to start">
      <h3>How to start</h3>
      <ol>
        <li>
          Make a project. For another language, add <code>--language</code> with javascript, java or
          go.
          <pre class="commands">vbattle init my-mind{"\n"}cd my-mind</pre>
        </li>
        <li>
          Save{" "}
          <a href="api/practice.json" download>
            practice.json
          </a>{" "}
          there, and play this contest’s game on your own machine.
          <pre class="commands">
            vbattle run practice.json{"\n"}
            vbattle run practice.json --set "factions.mine.mind={"{"}command: node main.js{"}"}"
          </pre>
        </li>
        <li>
          Join the ladder with the file that the organiser sent you, by the line for your language.
          Restart your mind after each change.
          <pre class="commands">
            {["vbattle mind mind.py", "node main.js", "java Run.java", "go run ."]
              .map((command) => `${command} --connection ${file}\n`)
              .join("")}
            vbattle contest enter {file} ANY COMMAND
          </pre>
        </li>
        <li>
          Open the private link in that file for your results, and to hand in your project.{" "}
          <code>vbattle contest check .</code> says whether grading would take it.
        </li>
      </ol>
    </section>
  );
}
