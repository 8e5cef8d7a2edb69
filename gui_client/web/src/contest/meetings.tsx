/** The table of every entrant against every other, compact enough for a whole class. */

import { leadColour } from "../tournament/scores";
import { NameTag } from "../ui/widgets";
import type { BoardProps } from "./leaderboard";

export function Meetings({ board: { places, meetings }, visitor, styleOf, nameOf }: BoardProps) {
  if (meetings.length < 3) return null;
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
    <section class="card meetings" aria-label="Meetings">
      <h3>Row’s wins against column, in per cent</h3>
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
    </section>
  );
}
