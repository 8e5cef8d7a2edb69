/** One side's dead, by unit and by phase. */

import { useMemo } from "preact/hooks";
import type { SessionProps } from "../battle/session";
import { WOUND } from "../palette";
import { perceives, type Viewpoint } from "../replay/event";
import type { Recording } from "../replay/recording";
import { groupsOf, lossPeriods, plannersOf, plansOf, unitName, unitsOf } from "../replay/review";
import { isPrivy } from "../replay/viewpoint";
import { Meter } from "../ui/widgets";
import { Following, Seek } from "./parts";

function lossesOf(recording: Recording, side: number, viewpoint: Viewpoint) {
  const { setup, latest } = recording;
  const planners = isPrivy(viewpoint, side) ? plannersOf(recording, side) : [];
  const plans = planners.map((actor) => plansOf(recording, actor));
  const periods = lossPeriods(recording, plans[0] ?? []);
  const row = (name: string, depth: number, seats: number[]) => {
    const deaths = seats
      .flatMap((seat) => latest.fighters[seat]?.death ?? [])
      .filter((death) => perceives(viewpoint, death.seen_by))
      .map((death) => death.tick);
    const tolls = periods.map(
      ({ started, ended }) => deaths.filter((tick) => started < tick && tick <= ended).length,
    );
    return { name, depth, deaths, tolls, warriors: seats.filter((s) => latest.fighters[s]).length };
  };
  const units = unitsOf(setup, side);
  const branches = [...units, ...(units[0] ? groupsOf(plans.flat(), units[0]) : [])];
  const teamOf = (one = -1) => setup.sides[one]?.team;
  const enemies = [...setup.seats.keys()].filter(
    (s) => teamOf(setup.seats[s]?.side) !== teamOf(side),
  );
  const rows = branches.map(({ unit, depth, seats }) => row(unitName(setup, unit), depth, seats));
  return { periods, rows: [...rows, { ...row("its enemies", 0, enemies), warriors: 0 }] };
}

export function Losses({ session, side }: SessionProps & { side: number }) {
  const { player, recording } = session;
  const [tick, viewpoint, revision] = [
    player.tick.value,
    player.viewpoint.value,
    player.revision.value,
  ];
  const { periods, rows } = useMemo(
    () => lossesOf(recording, side, viewpoint),
    [recording, side, viewpoint, revision],
  );
  const present = periods.findLastIndex(({ started }) => started <= tick);
  const when = (place: number) => (place === present ? "present" : place > present ? "future" : "");
  return (
    <section class="review losses" aria-label="Losses">
      <Following at={present}>
        <table>
          <thead>
            <tr>
              <th />
              <th colSpan={2} class="faint">
                Dead so far
              </th>
              {periods.map(({ started, ended, name }, place) => (
                <th key={started} scope="col" class={when(place)}>
                  <Seek session={session} tick={started} isCurrent={place === present}>
                    <b>{name}</b> <small>{`${started}–${ended}`}</small>
                  </Seek>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ name, depth, warriors, deaths, tolls }, row) => {
              const dead = deaths.filter((death) => death <= tick).length;
              return (
                <tr key={row}>
                  <th scope="row" style={{ paddingLeft: `${depth + 1}em` }}>
                    {name}
                  </th>
                  <td class="dead">{warriors ? `${dead} of ${warriors}` : dead}</td>
                  <td class="share">
                    {warriors > 0 && <Meter fraction={dead / warriors} colour={WOUND} />}
                  </td>
                  {tolls.map((toll, place) => (
                    <td key={place} class={when(place)}>
                      {toll || ""}
                    </td>
                  ))}
                </tr>
              );
            })}
          </tbody>
        </table>
      </Following>
    </section>
  );
}
