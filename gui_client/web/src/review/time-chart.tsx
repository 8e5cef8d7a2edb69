/** A chart of some figures over a battle's time, which shares the player's position. */

import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { SessionProps } from "../battle/session";
import { ink } from "../palette";
import type { Sample } from "../replay/history";
import type { Tallies } from "../replay/tallies";
import { cssPercent } from "../ui/widgets";

/** One line of a chart. */
export interface Series {
  colour: string;
  figureOf: (tallies: Tallies) => number;
}

/** An SVG path that steps through the samples' values. Its x is the tick, and its y the negated value. */
export function stepPath(samples: Sample[], values: number[]): string {
  const steps = samples.map(({ tick }, index) =>
    index === 0 ? `M${tick} ${-(values[0] ?? 0)}` : `H${tick}V${-(values[index] ?? 0).toFixed(2)}`,
  );
  return steps.join("");
}

interface Props extends SessionProps {
  title: string;
  /** The lines are worked out again only when this list is replaced, or the battle grows. */
  series: Series[];
  /** Whether to shade the area between each line and zero. */
  isFilled?: boolean;
  format: (value: number) => string;
  /** The figures at the playhead. */
  children: ComponentChildren;
}

export function TimeChart({ session, title, series, isFilled, format, children }: Props) {
  const { player, recording } = session;
  const [first, last] = [recording.firstTick, player.lastTick.value];
  const { lines, min, max } = useMemo(() => {
    const { samples } = recording;
    const all = series.map(({ figureOf }) => samples.map(({ tallies }) => figureOf(tallies)));
    return {
      lines: all.map((values) => stepPath(samples, values)),
      min: Math.min(0, ...all.map((values) => Math.min(...values))),
      max: Math.max(0, ...all.map((values) => Math.max(...values))),
    };
  }, [recording, series, last]);
  const [ticks, range] = [last - first || 1, max - min || 1];
  const seek = ({ buttons, offsetX, currentTarget }: PointerEvent) => {
    if (buttons)
      player.pauseAt(
        Math.round(first + (ticks * offsetX) / (currentTarget as Element).clientWidth),
      );
  };
  return (
    <figure class="chart" aria-label={title}>
      <figcaption>
        <h3>{title}</h3>
        <p>{children}</p>
      </figcaption>
      <div class="values">
        <span>{format(max)}</span>
        <span>{format(min)}</span>
      </div>
      <div class="plot" onPointerDown={seek} onPointerMove={seek}>
        <svg
          viewBox={`${first} ${-max} ${ticks} ${range}`}
          preserveAspectRatio="none"
          aria-hidden="true"
        >
          {lines.map((path, index) => (
            <g key={index} style={{ color: ink(series[index]?.colour ?? "") }}>
              {isFilled && <path class="area" d={`${path}V0H${first}`} />}
              {!isFilled && <path d={path} />}
            </g>
          ))}
          <path class="zero" d={`M${first} 0H${last}`} />
        </svg>
        <i class="playhead" style={{ left: cssPercent((player.tick.value - first) / ticks) }} />
      </div>
      <div class="ticks">
        <span>tick {first}</span>
        <span>{last}</span>
      </div>
    </figure>
  );
}
