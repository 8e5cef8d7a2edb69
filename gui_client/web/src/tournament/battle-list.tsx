/**
 * The filtered list of a run's battles. Paging is by key, so a late page is as quick as the first.
 */

import { useCallback } from "preact/hooks";
import { useFetched } from "../api";
import type { StyleByName } from "../faction-styles";
import { formatNumber } from "../format";
import { REASONS } from "../generated/events";
import type { BattlePage, BattleRow, RunSummary } from "../generated/schemas";
import { hasSide } from "../replay/event";
import { battleName, battlePath } from "../route";
import { Pager } from "../ui/pager";
import { NameTag, Select, Toggle } from "../ui/widgets";
import { type Filter, listingPath, useListing } from "./battle-filter";

/** Gives the name to show for a faction. */
export type NameOf = (faction: string) => string;

interface BattleListProps {
  run: RunSummary;
  styleOf: StyleByName;
  /** In a contest factions go by their entrants' names, and faults are private. */
  nameOf?: NameOf;
  initialFilter?: Partial<Filter>;
}

export function BattleList({ run, styleOf, nameOf, initialFilter }: BattleListProps) {
  const [{ filter, earlier }, setListing] = useListing(initialFilter);
  const mayChange = useCallback(() => run.status !== "finished", [run.status]);
  const path = listingPath(run.key, filter, earlier.at(-1));
  const { data, error } = useFetched<BattlePage>(path, { mayChange });
  const battles = data?.battles ?? [];
  const change = (part: Partial<Filter>) =>
    setListing({ filter: { ...filter, ...part }, earlier: [] });
  const setEarlier = (keys: string[]) => setListing({ filter, earlier: keys });
  return (
    <section class="card battles" aria-label="Battles">
      <h3>Battles</h3>
      <Filters run={run} nameOf={nameOf} filter={filter} change={change} />
      <table>
        <thead>
          <tr>
            <th>Battle</th>
            {run.rounds > 1 && <th>Round</th>}
            <th>Sides</th>
            {run.rounds > 1 && <th>Scores</th>}
            <th>Winner</th>
            <th>Ended by</th>
            <td>Ticks</td>
            {!nameOf && <td>Faults</td>}
          </tr>
        </thead>
        <tbody>
          {battles.map((battle) => (
            <Row
              key={battleName(battle)}
              run={run}
              battle={battle}
              styleOf={styleOf}
              nameOf={nameOf}
            />
          ))}
        </tbody>
      </table>
      {error && <p role="alert">{error}</p>}
      {data && battles.length === 0 && <p class="faint">No battle matches.</p>}
      <Pager
        earlier={earlier}
        setEarlier={setEarlier}
        shown={battles.map(battleName)}
        hasMore={Boolean(data?.more)}
        labels={["Previous", "Next"]}
      />
    </section>
  );
}

interface FiltersProps {
  run: RunSummary;
  nameOf?: NameOf;
  filter: Filter;
  change: (part: Partial<Filter>) => void;
}

function Filters({ run, nameOf, filter, change }: FiltersProps) {
  const choice = (
    key: "faction" | "winner" | "loser" | "reason",
    prefix: string,
    values: readonly string[],
    format: NameOf = nameOf ?? String,
  ) => (
    <Select
      label={prefix}
      value={filter[key]}
      options={[
        ["", `${prefix} any`],
        ...values.map((value) => [value, `${prefix} ${format(value)}`] as const),
      ]}
      onChange={(value) => change({ [key]: value })}
    />
  );
  const number = (key: "series" | "start", label: string) => (
    <input
      type="number"
      min={0}
      aria-label={label}
      placeholder={label}
      value={filter[key]}
      onInput={(event) => change({ [key]: event.currentTarget.value })}
    />
  );
  const toggle = (key: "drawn" | "has_replay" | "has_faults" | "latest_first", label: string) => (
    <Toggle
      label={label}
      checked={filter[key]}
      onChange={(checked) => change({ [key]: checked })}
    />
  );
  return (
    <div class="filters">
      {(run.factions.length > 2 || nameOf) && choice("faction", "Fought by", run.factions)}
      {choice("winner", "Won by", run.factions)}
      {choice("loser", "Lost by", run.factions)}
      {choice("reason", "Ended by", REASONS, String)}
      {run.series > 1 && number("series", nameOf ? "Pairing" : "Series")}
      {number("start", "From battle")}
      {toggle("drawn", "Drawn")}
      {toggle("has_replay", "With a replay")}
      {!nameOf && toggle("has_faults", "With faults")}
      {toggle("latest_first", "Latest first")}
    </div>
  );
}

interface RowProps {
  run: RunSummary;
  battle: BattleRow;
  styleOf: StyleByName;
  nameOf?: NameOf;
}

function Row({ run, battle, styleOf, nameOf = String }: RowProps) {
  const { series, number, lineup, winners } = battle;
  const named = (faction: string) => (
    <NameTag key={faction} style={styleOf(faction)} name={nameOf(faction)} />
  );
  const name = battleName(battle);
  return (
    <tr>
      <th>
        {battle.has_replay ? (
          <a href={`#${battlePath(run.key, series, number)}`}>Watch {name}</a>
        ) : (
          name
        )}
      </th>
      {run.rounds > 1 && (
        <td class="text faint">
          {(number % run.rounds) + 1} of {run.rounds}
        </td>
      )}
      <td>
        <span class="lineup">{lineup.map(named)}</span>
      </td>
      {run.rounds > 1 && (
        <td class="text">{battle.scores.map((score) => formatNumber(score, 1)).join(" : ")}</td>
      )}
      <td>
        <span class="lineup">
          {winners ? lineup.filter((_, side) => hasSide(winners, side)).map(named) : "draw"}
        </span>
      </td>
      <td class="text faint">{battle.reason}</td>
      <td>{formatNumber(battle.ticks)}</td>
      {battle.faults !== null && (
        <td class={battle.faults ? "refusal" : "faint"}>{formatNumber(battle.faults)}</td>
      )}
    </tr>
  );
}
