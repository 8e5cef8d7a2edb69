/** The results of every entrant against every other, or of one entrant against each. */

import { useCallback, useState } from "preact/hooks";
import { useFetched } from "../api";
import { formatNumber } from "../format";
import type { EntrantMeetings } from "../generated/schemas";
import { leadColour } from "../tournament/scores";
import { NameTag, Select } from "../ui/widgets";
import { type BoardProps, formatPoints } from "./leaderboard";

export function Meetings(props: BoardProps) {
  const { board, nameOf } = props;
  const [chosen, choose] = useState("");
  if (board.meetings.length < 3) return null;
  const options = board.places
    .filter((place) => place.score)
    .map(({ entrant }) => [entrant, nameOf(entrant)] as const)
    .sort((one, other) => one[1].localeCompare(other[1]));
  return (
    <section class="card meetings" aria-label="Meetings">
      <header>
        <h3>{chosen ? "Against each opponent" : "Row’s wins against column, in per cent"}</h3>
        <Select
          label="Entrant"
          value={chosen}
          options={[["", "All entrants"], ...options]}
          onChange={choose}
        />
      </header>
      {!chosen && options.length > board.meetings.length && (
        <p class="faint">
          These are the first {board.meetings.length} of {options.length}. Choose any entrant to see
          all of their opponents.
        </p>
      )}
      {chosen ? <Opponents key={chosen} {...props} entrant={chosen} /> : <Matrix {...props} />}
    </section>
  );
}

function Opponents({ board, styleOf, nameOf, entrant }: BoardProps & { entrant: string }) {
  const { key, status } = board.summary;
  const mayChange = useCallback(() => status !== "finished", [status]);
  const path = `/runs/${key}/meetings?${new URLSearchParams({ entrant })}`;
  const { data } = useFetched<EntrantMeetings>(path, { mayChange });
  return (
    <table>
      <thead>
        <tr>
          <th>Opponent</th>
          <td>Points</td>
          <td>Won</td>
          <td>Lost</td>
          <td class="wide-only">Drawn</td>
        </tr>
      </thead>
      <tbody>
        {data?.meetings.map(({ opponent, score }) => (
          <tr key={opponent}>
            <th>
              <NameTag style={styleOf(opponent)} name={nameOf(opponent)} />
            </th>
            <td>{formatPoints(score)}</td>
            <td>{formatNumber(score.wins)}</td>
            <td>{formatNumber(score.losses)}</td>
            <td class="wide-only">{formatNumber(score.draws)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Matrix({ board: { places, meetings }, visitor, styleOf, nameOf }: BoardProps) {
  const entrants = places.slice(0, meetings.length).map((place) => place.entrant);
  const cell = (row: number, opponent: string, column: number) => {
    const meeting = meetings[row]?.[column];
    if (!meeting) return <td key={opponent} />;
    const [wins, losses, draws] = meeting;
    const battles = wins + losses + draws;
    return (
      <td
        key={opponent}
        style={{ background: leadColour((wins - losses) / battles) }}
        title={`Against ${nameOf(opponent)}: ${wins} won, ${losses} lost, ${draws} drawn`}
      >
        {Math.round((100 * wins) / battles)}
      </td>
    );
  };
  return (
    <div class="matrix">
      <table>
        <thead>
          <tr>
            <th />
            {entrants.map((entrant, column) => (
              <td key={entrant} title={nameOf(entrant)}>
                {column + 1}
              </td>
            ))}
          </tr>
        </thead>
        <tbody>
          {entrants.map((entrant, row) => (
            <tr key={entrant} class={entrant === visitor ? "own" : ""}>
              <th>
                <span class="faint">{row + 1}</span>
                <NameTag style={styleOf(entrant)} name={nameOf(entrant)} />
              </th>
              {entrants.map((opponent, column) => cell(row, opponent, column))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
