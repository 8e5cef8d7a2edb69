/** A graded round's seed and SHA-256 hashes, with which anyone can check it. */

import type { BoardProps } from "./leaderboard";

export function RoundHashes({ board: { commitment, secret, places }, nameOf }: BoardProps) {
  if (!commitment) return null;
  return (
    <section class="card round-hashes" aria-label="Seed and hashes">
      <h3>Seed and hashes</h3>
      <dl>
        <dt>Seed</dt>
        <dd>{secret ?? "shown when the round is over"}</dd>
        <dt>Its SHA-256</dt>
        <dd>{commitment}</dd>
      </dl>
      <details>
        <summary>Each submission’s SHA-256</summary>
        <dl>
          {places.flatMap(({ entrant, submission }) => [
            <dt key={entrant}>{nameOf(entrant)}</dt>,
            <dd key={`${entrant} hash`}>{submission?.sha256 ?? "–"}</dd>,
          ])}
        </dl>
      </details>
    </section>
  );
}
