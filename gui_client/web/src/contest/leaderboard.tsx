/** The entrants in order, with each rating and its interval drawn on one scale. */

import type { Board, Place, Rating, Score } from "../generated/schemas";
import type { ArmsByName, NameOf } from "../tournament/format";
import { Named, share } from "../ui/widgets";
import { count, percent } from "../words";

export interface BoardProps {
  board: Board;
  visitor: string | null;
  arms: ArmsByName;
  nameOf: NameOf;
}

type Scale = (elo: number) => number;

export function signed(elo: number): string {
  const whole = Math.round(elo);
  return `${whole > 0 ? "+" : whole < 0 ? "−" : ""}${Math.abs(whole)}`;
}

export function interval({ low, high }: Rating): string {
  if (low === null) return high === null ? "–" : `at most ${signed(high)}`;
  return high === null ? `at least ${signed(low)}` : `${signed(low)} to ${signed(high)}`;
}

export function points({ wins, draws, battles }: Score): string {
  return percent((wins + draws / 2) / battles, 1);
}

/** It spans the ratings with a margin, so that one wide interval does not squash the rest. */
function scaleFor(places: Place[]): Scale {
  const elos = places.map(({ rating }) => rating?.elo ?? 0);
  const [low, high] = [Math.min(...elos), Math.max(...elos)];
  const margin = Math.max(100, (high - low) / 6);
  return (elo) => (elo - low + margin) / (high - low + 2 * margin);
}

export function Leaderboard(props: BoardProps) {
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
            <th class="range spare" />
            <td>95% interval</td>
            <td class="spare">Won</td>
            <td class="spare">Lost</td>
            <td class="spare">Drawn</td>
            {hasDepartures && <td class="spare">Left early</td>}
          </tr>
        </thead>
        <tbody>
          {places.map((place, index) => (
            <Row
              key={place.entrant}
              {...props}
              {...{ place, scale, hasDepartures }}
              opensGroup={
                !!place.rating?.group && place.rating.group !== places[index - 1]?.rating?.group
              }
            />
          ))}
        </tbody>
      </table>
      <p class="faint">
        {places.length === 0 && "Nobody has connected yet."}
        {kind === "graded" && "Ranks go by points, a draw being half a win. "}
        {remarks.join(" ")}
      </p>
    </section>
  );
}

interface RowProps extends BoardProps {
  place: Place;
  scale: Scale;
  hasDepartures: boolean;
  opensGroup: boolean;
}

function Row({ board, visitor, arms, nameOf, place, scale, hasDepartures, opensGroup }: RowProps) {
  const { entrant, rank, rating, score } = place;
  const medal = rating?.group === 0 && rank && rank <= 3 ? `medal-${rank}` : "";
  return (
    <tr class={`${entrant === visitor ? "own" : ""} ${opensGroup ? "apart" : ""}`}>
      <td class="rank">
        <span class={medal}>{rank ?? "–"}</span>
      </td>
      <th title={nameOf(entrant)}>
        <Named arms={arms(entrant)} name={nameOf(entrant)} />
      </th>
      {rating && score ? (
        <>
          {board.kind === "graded" && (
            <td>
              <b>{points(score)}</b>
            </td>
          )}
          <td>{board.kind === "graded" ? signed(rating.elo) : <b>{signed(rating.elo)}</b>}</td>
          <td class="range spare">
            <Range rating={rating} scale={scale} colour={arms(entrant).colour} />
          </td>
          <td class="faint">{interval(rating)}</td>
          <td class="spare">{count(score.wins)}</td>
          <td class="spare">{count(score.losses)}</td>
          <td class="spare">{count(score.draws)}</td>
          {hasDepartures && <td class="spare faint">{place.departures || ""}</td>}
        </>
      ) : (
        <td
          class="text faint"
          colSpan={6 + Number(hasDepartures) + Number(board.kind === "graded")}
        >
          {place.submission?.skipped ? "Skipped" : "No battles yet"}
        </td>
      )}
    </tr>
  );
}

/** An interval with one end runs off the other edge. */
function Range({ rating, scale, colour }: { rating: Rating; scale: Scale; colour: string }) {
  const { elo, low, high } = rating;
  const [left, right] = [low === null ? 0 : scale(low), high === null ? 1 : scale(high)];
  return (
    <span
      class="span"
      style={{ color: colour }}
      role="img"
      aria-label={interval(rating)}
      title={interval(rating)}
    >
      <i class="zero" style={{ left: share(scale(0)) }} />
      {(low ?? high) !== null && (
        <i class="band" style={{ left: share(left), right: share(1 - right) }} />
      )}
      <i class="dot" style={{ left: share(scale(elo)) }} />
    </span>
  );
}
