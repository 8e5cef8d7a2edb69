/** The battles of one version of a mind, from its own side. */

import { useState } from "preact/hooks";
import { useFetched } from "../api";
import { formatNumber } from "../format";
import type { BattlePage, BattleRow, VersionResults } from "../generated/schemas";
import { hasSide } from "../replay/event";
import { battleName, battlePath } from "../route";
import { Pager } from "../ui/pager";
import { NameTag, Toggle } from "../ui/widgets";
import type { Site } from "./site";

interface OwnBattlesProps {
  title: string;
  site: Site;
  run: string;
  login: string;
  version: VersionResults;
  choices: URLSearchParams;
  choose: (name: string, value: string) => void;
  mayChange: () => boolean;
}

const TOGGLES = [
  ["lost", "Only losses"],
  ["faults", "Only faults"],
  ["all", "Without a replay too"],
] as const;

function queryOf({ site, login, version, choices }: OwnBattlesProps, after?: BattleRow) {
  const fields = {
    as: site.contest.is_organiser && login,
    faction: login,
    loser: choices.has("lost") && login,
    has_faults: choices.has("faults"),
    has_replay: !choices.has("all"),
    series_start: version.series_start,
    series_stop: version.series_stop,
    latest_first: true,
    after_series: after?.series,
    after_number: after?.number,
  };
  const given = Object.entries(fields).filter(([, value]) => value || value === 0);
  return new URLSearchParams(given.map(([key, value]) => [key, String(value)]));
}

export function OwnBattles(props: OwnBattlesProps) {
  const { title, run, choices, choose, mayChange } = props;
  /** The last battle of each earlier page. */
  const [earlier, setEarlier] = useState<BattleRow[]>([]);
  const path = `/runs/${run}/battles?${queryOf(props, earlier.at(-1))}`;
  const { data } = useFetched<BattlePage>(path, { mayChange });
  const battles = data?.battles ?? [];
  return (
    <section class="card battles" aria-label="Battles">
      <h3>{title}</h3>
      <div class="filters">
        {TOGGLES.map(([name, label]) => (
          <Toggle
            key={name}
            label={label}
            checked={choices.has(name)}
            onChange={(checked) => choose(name, checked ? "1" : "")}
          />
        ))}
      </div>
      {choices.has("faults") && (
        <p class="faint">Each pairing lists the first battle with each kind of your faults.</p>
      )}
      <table>
        <thead>
          <tr>
            <th>Battle</th>
            <th>Opponent</th>
            <th>Result</th>
            <th class="wide-only">Ended by</th>
            <td class="wide-only">Ticks</td>
          </tr>
        </thead>
        <tbody>
          {battles.map((battle) => (
            <Row key={battleName(battle)} {...props} battle={battle} />
          ))}
        </tbody>
      </table>
      {data && battles.length === 0 && <p class="faint">No battle matches.</p>}
      <Pager
        earlier={earlier}
        setEarlier={setEarlier}
        shown={battles}
        hasMore={Boolean(data?.more)}
        labels={["Newer", "Older"]}
      />
    </section>
  );
}

function Row({ site, run, login, battle }: OwnBattlesProps & { battle: BattleRow }) {
  const { series, number, lineup, winners } = battle;
  const side = lineup.indexOf(login);
  const opponent = lineup[1 - side] ?? "";
  const [won, lost] = [hasSide(winners, side), hasSide(winners, 1 - side)];
  const result = won === lost ? "drawn" : won ? "won" : "lost";
  const name = `${series}:${number}`;
  return (
    <tr>
      <th>
        {battle.has_replay ? (
          <a href={`#${battlePath(run, series, number)}`}>Watch {name}</a>
        ) : (
          name
        )}
      </th>
      <td class="text">
        <NameTag style={site.styleOf(opponent)} name={site.nameOf(opponent)} />
      </td>
      <td class={`text ${result}`}>{result}</td>
      <td class="text faint wide-only">{battle.reason}</td>
      <td class="wide-only">{formatNumber(battle.ticks)}</td>
    </tr>
  );
}
