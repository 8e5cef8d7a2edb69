/** The chart of learning curves: each faction's win rate through the battles of a series. */

import { useRef } from "preact/hooks";
import { formatNumber, percent } from "../format";
import type { Curve, Score } from "../generated/schemas";
import { useSize } from "../ui/size";
import { NameTag } from "../ui/widgets";
import type { RunProps } from "./tables";

const HEIGHT = 240;
const MARGIN = { left: 40, right: 28, top: 10, bottom: 24 };
const QUARTERS = [0, 0.25, 0.5, 0.75, 1];

export function Curves({ page, styleOf }: RunProps) {
  if (!page.curves.some((curve) => curve.points.length > 1)) return null;
  return (
    <section class="card curves" aria-label="Learning curves">
      <header>
        <h3>Win rate in each {formatNumber(page.bucket)} battles</h3>
        <p class="lineup">
          {page.curves.map(({ faction }) => (
            <NameTag key={faction} style={styleOf(faction)} name={faction} />
          ))}
        </p>
      </header>
      <Chart page={page} styleOf={styleOf} />
    </section>
  );
}

function Chart({ page, styleOf }: RunProps) {
  const container = useRef<HTMLDivElement>(null);
  const { width } = useSize(container).value;
  const battles = page.summary.battles / page.summary.series;
  const x = (battle: number) =>
    MARGIN.left + (battle / battles) * (width - MARGIN.left - MARGIN.right);
  const y = (rate: number) => MARGIN.top + (1 - rate) * (HEIGHT - MARGIN.top - MARGIN.bottom);
  const line = ({ points }: Curve, of: (score: Score) => number | null) =>
    points.map(([battle, score]) => `${x(battle)},${y(of(score) ?? score.win_rate)}`);

  return (
    <div ref={container}>
      <svg height={HEIGHT} role="img" aria-label="Win rates against battles fought">
        {QUARTERS.map((quarter) => (
          <g key={quarter}>
            <line x1={x(0)} x2={x(battles)} y1={y(quarter)} y2={y(quarter)} />
            <text x={x(0) - 6} y={y(quarter) + 4} text-anchor="end">
              {percent(quarter)}
            </text>
            <text x={x(quarter * battles)} y={HEIGHT - 4} text-anchor="middle">
              {formatNumber(Math.round(quarter * battles))}
            </text>
          </g>
        ))}
        {page.curves.map((curve) => {
          const { colour, emblem } = styleOf(curve.faction);
          const middle = line(curve, (score) => score.win_rate);
          const band = [
            ...line(curve, (score) => score.high),
            ...line(curve, (score) => score.low).reverse(),
          ];
          return (
            <g key={curve.faction} fill={colour}>
              <polygon points={band.join(" ")} opacity={0.14} />
              <polyline points={middle.join(" ")} stroke={colour} />
              <polygon
                points={emblem.join(" ")}
                transform={`translate(${middle.at(-1)}) scale(6)`}
              />
            </g>
          );
        })}
      </svg>
    </div>
  );
}
