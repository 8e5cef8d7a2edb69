/** The table of entrants by rank, with each rating and its interval drawn on one scale. */

import type { StyleByName } from "../faction-styles";
import { formatNumber, percent } from "../format";
import type { Board, Place, Rating, Score } from "../generated/schemas";
import { ink } from "../palette";
import { formatElo, formatInterval, shareOfPoints } from "../tournament/scores";
import { cssPercent, NameTag } from "../ui/widgets";

/** The props of every section of a round's page. */
export interface BoardProps {
  board: Board;
  visitor: string | null;
  styleOf: StyleByName;
  nameOf: (faction: string) => string;
}

type Scale = (elo: number) => number;

export function formatPoints(score: Score): string {
  return percent(shareOfPoints(score), 1);
}

/**
 * Maps Elo to a fraction of the width. It spans the ratings, not their intervals, with a margin.
 */
function scaleFor(places: Place[]): Scale {
  const elos = places.map(({ rating }) => rating?.elo ?? 0);
  const [low, high] = [Math.min(...elos), Math.max(...elos)];
  const margin = Math.max(100, (high - low) / 6);
  return (elo) => (elo - low + margin) / (high - low + 2 * margin);
}

interface LeaderboardProps extends BoardProps {
  /** Whether each name is a link to the organiser's page of that entrant. */
  linksEntrants: boolean;
}

export function Leaderboard(props: LeaderboardProps) {
  const { places, remarks, kind, summary } = props.board;
  const scale = scaleFor(places);
  const hasDepartures = places.some((place) => place.departures > 0);
  return (
    <section class="card leaderboard" aria-label="Leaderboard">
      <header>
        <h3>Leaderboard</h3>
        <a href={`api/runs/${summary.key}/standings.csv`} download>
          CSV
        </a>
      </header>
      <table>
        <thead>
          <tr>
            <th class="rank" aria-label="Rank" />
            <th>Entrant</th>
            {kind === "graded" && <td>Points</td>}
            <td>Rating</td>
            <th class="range wide-only" />
            <td class="interval">95% interval</td>
            <td class="wide-only">Won</td>
            <td class="wide-only">Lost</td>
            <td class="wide-only">Drawn</td>
            {hasDepartures && <td class="wide-only">Left early</td>}
          </tr>
        </thead>
        <tbody>
          {places.map((place, index) => (
            <Row
              key={place.entrant}
              {...props}
              {...{ place, scale, hasDepartures }}
              startsGroup={
                !!place.rating?.group && place.rating.group !== places[index - 1]?.rating?.group
              }
            />
          ))}
        </tbody>
      </table>
      <p class="faint">
        {places.length === 0 && "Nobody has entered yet."}
        {kind === "graded" && "Ranks go by points, a draw being half a win. "}
        {remarks.join(" ")}
      </p>
    </section>
  );
}

interface RowProps extends LeaderboardProps {
  place: Place;
  scale: Scale;
  hasDepartures: boolean;
  startsGroup: boolean;
}

function Row({
  board,
  visitor,
  styleOf,
  nameOf,
  linksEntrants,
  place,
  scale,
  hasDepartures,
  startsGroup,
}: RowProps) {
  const { entrant, role, rank, rating, score } = place;
  const tag = <NameTag style={styleOf(entrant)} name={nameOf(entrant)} />;
  const medal = rating?.group === 0 && rank && rank <= 3 ? `medal-${rank}` : "";
  return (
    <tr class={`${entrant === visitor ? "own" : ""} ${startsGroup ? "group-start" : ""}`}>
      <td class="rank">
        <span class={medal}>{rank ?? "–"}</span>
      </td>
      <th title={nameOf(entrant)}>
        <span class="entrant">
          {linksEntrants && role !== "baseline" ? (
            <a href={`#/entrants/${entrant}/${board.summary.key}`}>{tag}</a>
          ) : (
            tag
          )}
          {role === "revoked" && <span class="status">revoked</span>}
        </span>
      </th>
      {rating && score ? (
        <>
          {board.kind === "graded" && (
            <td>
              <b>{formatPoints(score)}</b>
            </td>
          )}
          <td>
            {board.kind === "graded" ? formatElo(rating.elo) : <b>{formatElo(rating.elo)}</b>}
          </td>
          <td class="range wide-only">
            <IntervalBar rating={rating} scale={scale} colour={styleOf(entrant).colour} />
          </td>
          <td class="faint interval">{formatInterval(rating)}</td>
          <td class="wide-only">{formatNumber(score.wins)}</td>
          <td class="wide-only">{formatNumber(score.losses)}</td>
          <td class="wide-only">{formatNumber(score.draws)}</td>
        </>
      ) : (
        <td class="text faint" colSpan={6 + Number(board.kind === "graded")}>
          {place.submission?.skipped ? "Skipped" : "No battles yet"}
        </td>
      )}
      {hasDepartures && <td class="wide-only faint">{place.departures || ""}</td>}
    </tr>
  );
}

/** A rating as a dot on its interval. An interval with one end runs off the other edge. */
function IntervalBar({ rating, scale, colour }: { rating: Rating; scale: Scale; colour: string }) {
  const { elo, low, high } = rating;
  const [left, right] = [low === null ? 0 : scale(low), high === null ? 1 : scale(high)];
  return (
    <span
      class="interval-bar"
      style={{ color: ink(colour) }}
      role="img"
      aria-label={formatInterval(rating)}
      title={formatInterval(rating)}
    >
      <i class="zero" style={{ left: cssPercent(scale(0)) }} />
      {(low ?? high) !== null && (
        <i class="band" style={{ left: cssPercent(left), right: cssPercent(1 - right) }} />
      )}
      <i class="dot" style={{ left: cssPercent(scale(elo)) }} />
    </span>
  );
}
