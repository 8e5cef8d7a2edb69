/** The tables of a run's matches, standings, pairwise results and faults. */

import type { StyleByName } from "../faction-styles";
import { formatNumber, percent } from "../format";
import type { RunPage, Score } from "../generated/schemas";
import { battlePath } from "../route";
import { Meter, NameTag } from "../ui/widgets";
import { formatElo, formatInterval, leadColour, shareOfPoints } from "./scores";

export interface RunProps {
  page: RunPage;
  styleOf: StyleByName;
}

const MAX_PAIRED = 24;

function interval({ low, high }: Score): string {
  return low === null || high === null ? "–" : `${(100 * low).toFixed(1)}–${percent(high, 1)}`;
}

export function Matches({ page, styleOf }: RunProps) {
  if (page.matches.length === 0) return null;
  return (
    <section class="card" aria-label="Matches">
      <h3>Matches of {page.summary.rounds} rounds</h3>
      <table>
        <thead>
          <tr>
            <th>Faction</th>
            <td>Won</td>
            <td>Lost</td>
            <td>Drawn</td>
            <td>Damage</td>
            <td>Score</td>
          </tr>
        </thead>
        <tbody>
          {page.matches.map((record) => (
            <tr key={record.faction}>
              <th>
                <NameTag style={styleOf(record.faction)} name={record.faction} />
              </th>
              <td>
                <b>{formatNumber(record.matches_won)}</b>
              </td>
              <td>{formatNumber(record.matches_lost)}</td>
              <td>{formatNumber(record.matches_drawn)}</td>
              <td>{formatNumber(record.damage)}</td>
              <td>{formatNumber(record.score, 1)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p class="faint">
        The sides of a round share 100 points by the damage that they dealt. The rest of this page
        counts each round as a battle.
      </p>
    </section>
  );
}

export function Standings({ page, styleOf }: RunProps) {
  return (
    <section class="card" aria-label="Standings">
      <h3>Standings</h3>
      <table>
        <thead>
          <tr>
            <th>Faction</th>
            <th colSpan={2}>Points</th>
            <td>Win rate</td>
            <td>95% interval</td>
            <td>Won</td>
            <td>Lost</td>
            <td>Drawn</td>
            <td>Elo</td>
            <td>95% interval</td>
          </tr>
        </thead>
        <tbody>
          {page.standings.map(({ faction, score, rating }) => (
            <tr key={faction}>
              <th>
                <NameTag style={styleOf(faction)} name={faction} />
              </th>
              <td class="wide">
                <Meter fraction={shareOfPoints(score)} colour={styleOf(faction).colour} />
              </td>
              <td>
                <b>{percent(shareOfPoints(score), 1)}</b>
              </td>
              <td>{percent(score.win_rate, 1)}</td>
              <td class="faint">{interval(score)}</td>
              <td>{formatNumber(score.wins)}</td>
              <td>{formatNumber(score.losses)}</td>
              <td>{formatNumber(score.draws)}</td>
              <td>{rating ? formatElo(rating.elo) : "–"}</td>
              <td class="faint">{rating ? formatInterval(rating) : "–"}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {page.standings.length > 0 && <p class="faint">Elo: {page.remarks.join(" ")}</p>}
      {page.standings.some(({ score }) => score.method === null) && (
        <p class="faint">
          A learner’s battles depend on each other, so intervals need two or more series.
        </p>
      )}
    </section>
  );
}

export function Pairwise({ page, styleOf }: RunProps) {
  const factions = page.standings.slice(0, MAX_PAIRED).map(({ faction }) => faction);
  const scores = new Map(
    page.pairwise.map((pair) => [JSON.stringify([pair.faction, pair.opponent]), pair.score]),
  );
  return (
    <section class="card pairwise" aria-label="Pairwise">
      <h3>
        Row’s wins against column
        {page.standings.length > MAX_PAIRED && `, for the best ${MAX_PAIRED}`}
      </h3>
      <table>
        <thead>
          <tr>
            <th />
            {factions.map((faction) => (
              <td key={faction}>{faction}</td>
            ))}
          </tr>
        </thead>
        <tbody>
          {factions.map((faction) => (
            <tr key={faction}>
              <th>
                <NameTag style={styleOf(faction)} name={faction} />
              </th>
              {factions.map((opponent) => (
                <Meeting key={opponent} score={scores.get(JSON.stringify([faction, opponent]))} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function Meeting({ score }: { score?: Score }) {
  if (!score) return <td />;
  const background = leadColour((score.wins - score.losses) / score.battles);
  const { wins, losses, draws } = score;
  const title = `${wins} won, ${losses} lost, ${draws} drawn. 95% interval: ${interval(score)}`;
  return (
    <td style={{ background }} title={title}>
      {percent(score.win_rate)}
    </td>
  );
}

interface FaultsProps {
  page: Pick<RunPage, "faults" | "summary">;
  /** Left out in a contest, where every fault shown is the visitor's own. */
  styleOf?: StyleByName;
}

export function Faults({ page, styleOf }: FaultsProps) {
  if (page.faults.length === 0) return null;
  return (
    <section class="card faults" aria-label="Faults">
      <h3>{styleOf ? "Faults" : "Your faults"}</h3>
      <table>
        <thead>
          <tr>
            {styleOf && <th>Faction</th>}
            <th>Kind</th>
            <td>Count</td>
            <th colSpan={2}>The first</th>
          </tr>
        </thead>
        <tbody>
          {page.faults.map(({ faction, kind, count: faults, series, battle, tick, message }) => (
            <tr key={`${faction} ${kind}`}>
              {styleOf && (
                <th>
                  <NameTag style={styleOf(faction)} name={faction} />
                </th>
              )}
              <td class="text">{kind}</td>
              <td>{formatNumber(faults)}</td>
              <td class="text">
                <a href={`#${battlePath(page.summary.key, series, battle)}?t=${tick}`}>
                  Battle {series}:{battle}, tick {tick}
                </a>
              </td>
              <td class="message">{message}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
