/** The versions of a mind: a chart of their ratings over time, and a table to choose one from. */

import { useRef } from "preact/hooks";
import { formatNumber } from "../format";
import type { VersionResults } from "../generated/schemas";
import { formatElo } from "../tournament/scores";
import { useSize } from "../ui/size";
import { formatPoints } from "./leaderboard";
import { formatTime } from "./site";

const HEIGHT = 190;
const MARGIN = { left: 46, right: 4, top: 10, bottom: 24 };
const STEPS = [25, 50, 100, 200, 400, 800];
/** The least width of a version that has room for its label. */
const LABEL_WIDTH = 30;

interface VersionsProps {
  versions: VersionResults[];
  chosen?: VersionResults;
  choose: (version: VersionResults) => void;
}

export function Versions(props: VersionsProps) {
  const { versions, chosen, choose } = props;
  return (
    <section class="card versions" aria-label="Versions">
      <h3>Versions</h3>
      {versions.some(({ ratings }) => ratings.length > 0) && <Chart {...props} />}
      <div class="version-list">
        <table>
          <thead>
            <tr>
              <th>Version</th>
              <th class="wide-only">Started</th>
              <td>Rating</td>
              <td>Points</td>
              <td class="wide-only">Won</td>
              <td class="wide-only">Lost</td>
              <td class="wide-only">Drawn</td>
              <td>Faults</td>
              <td>Left early</td>
            </tr>
          </thead>
          <tbody>
            {[...versions].reverse().map((version) => {
              const { number, started, score, ratings, faults, departures } = version;
              const rating = ratings.at(-1);
              const count = faults.reduce((sum, fault) => sum + fault.count, 0);
              return (
                <tr key={number} class={version === chosen ? "own" : ""}>
                  <th>
                    <button
                      type="button"
                      aria-label={`Version ${number}`}
                      aria-pressed={version === chosen}
                      onClick={() => choose(version)}
                    >
                      {number || "Earlier"}
                    </button>
                  </th>
                  <td class="text faint wide-only">{started && formatTime(started)}</td>
                  <td>
                    <b>{rating ? formatElo(rating.elo) : "–"}</b>
                    {rating && <span class="faint wide-only"> ± {Math.round(rating.margin)}</span>}
                  </td>
                  <td>{score ? formatPoints(score) : "–"}</td>
                  <td class="wide-only">{formatNumber(score?.wins ?? 0)}</td>
                  <td class="wide-only">{formatNumber(score?.losses ?? 0)}</td>
                  <td class="wide-only">{formatNumber(score?.draws ?? 0)}</td>
                  <td class={count ? "refusal" : "faint"}>{formatNumber(count)}</td>
                  <td class={departures ? "refusal" : "faint"}>{departures}</td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      <p class="faint">
        Each start of your mind is a version, rated on its own battles. The leaderboard counts them
        all.
      </p>
    </section>
  );
}

/** Each version has an equal part of the width, across which its pairings are spread. */
function Chart({ versions, chosen }: VersionsProps) {
  const container = useRef<HTMLDivElement>(null);
  const { width } = useSize(container).value;
  const elos = versions.flatMap(({ ratings }) => ratings.map(({ elo }) => elo));
  const [least, most] = [Math.min(0, ...elos) - 20, Math.max(0, ...elos) + 20];
  const step = STEPS.find((each) => (most - least) / each < 4) ?? 1600;
  const [low, high] = [Math.floor(least / step) * step, Math.ceil(most / step) * step];
  const lines = Array.from({ length: (high - low) / step + 1 }, (_, index) => low + index * step);
  const part = Math.max(0, width - MARGIN.left - MARGIN.right) / versions.length;
  const y = (elo: number) =>
    MARGIN.top + ((high - elo) / (high - low)) * (HEIGHT - MARGIN.top - MARGIN.bottom);
  return (
    <div ref={container}>
      <svg height={HEIGHT} role="img" aria-label="Each version’s rating, pairing by pairing">
        {lines.map((elo) => (
          <g key={elo}>
            <line x1={MARGIN.left} x2={width} y1={y(elo)} y2={y(elo)} />
            <text x={MARGIN.left - 6} y={y(elo) + 4} text-anchor="end">
              {formatElo(elo)}
            </text>
          </g>
        ))}
        {versions.map((version, index) => {
          const left = MARGIN.left + index * part;
          const pairings = version.ratings.at(-1)?.pairings ?? 0;
          const points = version.ratings.map((point) => [
            left + (part * point.pairings) / (pairings + 1),
            y(point.elo),
          ]);
          const [endX, endY] = points.at(-1) ?? [];
          const hasLabel = index % Math.ceil(LABEL_WIDTH / (part || 1)) === 0;
          return (
            <g key={version.number} class={version === chosen ? "chosen" : ""}>
              <rect x={left} width={part} y={y(high)} height={y(low) - y(high)} />
              <polyline points={points.join(" ")} />
              {pairings > 0 && <circle cx={endX} cy={endY} r={4} />}
              <text x={left + part / 2} y={HEIGHT - 6} text-anchor="middle">
                {hasLabel && version.number > 0 && `v${version.number}`}
              </text>
            </g>
          );
        })}
      </svg>
    </div>
  );
}
