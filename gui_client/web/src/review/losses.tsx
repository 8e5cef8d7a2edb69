/** The table of one side's losses, by unit and by phase. */

import { useMemo } from "preact/hooks";
import type { SessionProps } from "../battle/session";
import { formatNumber } from "../format";
import { lossesOf } from "../replay/review";
import { Meter } from "../ui/widgets";
import { AutoScroll, SeekButton } from "./table-widgets";

export function Losses({ session, side }: SessionProps & { side: number }) {
  const { player, recording, panel } = session;
  const tick = player.tick.value;
  const [viewpoint, revision] = [player.viewpoint.value, player.revision.value];
  const { periods, rows } = useMemo(
    () => lossesOf(recording, side, viewpoint),
    [recording, side, viewpoint, revision],
  );
  // The lowest units wait for a larger panel, so that every top unit and the enemy are in view.
  const shown = rows.filter(({ depth }) => depth <= 1 || panel.isTall.value);
  const current = periods.findLastIndex(({ started }) => started <= tick);
  const timeClass = (index: number) =>
    index === current ? "current" : index > current ? "future" : "";
  return (
    <section class="review losses" aria-label="Losses">
      <AutoScroll at={current}>
        <table>
          <thead>
            <tr>
              <th>
                {shown.length < rows.length && (
                  <button
                    type="button"
                    class="more"
                    onClick={() => {
                      panel.isTall.value = true;
                    }}
                  >
                    Show all {rows.length} rows
                  </button>
                )}
              </th>
              <th colSpan={2} class="faint">
                Dead so far
              </th>
              {periods.map(({ started, ended, name }, index) => (
                <th key={started} scope="col" class={timeClass(index)}>
                  <SeekButton session={session} tick={started} isCurrent={index === current}>
                    <b>{name}</b> <small>{`${started}–${ended}`}</small>
                  </SeekButton>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map(({ name, depth, warriors, deaths, byPeriod }, row) => {
              const dead = deaths.filter((death) => death <= tick).length;
              return (
                <tr key={row}>
                  <th scope="row" style={{ paddingLeft: `${depth + 1}em` }}>
                    {name}
                  </th>
                  <td class="dead">
                    {formatNumber(dead) + (warriors ? ` of ${formatNumber(warriors)}` : "")}
                  </td>
                  <td class="bar">
                    {warriors > 0 && <Meter fraction={dead / warriors} colour="var(--damage)" />}
                  </td>
                  {byPeriod.map((deathCount, index) => (
                    <td key={index} class={timeClass(index)}>
                      {deathCount ? formatNumber(deathCount) : ""}
                    </td>
                  ))}
                </tr>
              );
            })}
          </tbody>
        </table>
      </AutoScroll>
    </section>
  );
}
