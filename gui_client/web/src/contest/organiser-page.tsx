/** The organiser's private page: the rounds, the entrants and the contest's options. */

import { useState } from "preact/hooks";
import { always, useFetched } from "../api";
import { plural } from "../format";
import type { ContestOptions, EntrantState, OrganiserPage } from "../generated/schemas";
import { Toggle } from "../ui/widgets";
import { ChangeForm, Field, post } from "./changes";
import { LADDER_TROUBLES } from "./connection";
import { OrganiserRounds } from "./organiser-rounds";
import { formatTime, type Site } from "./site";

export function OrganiserView({ site }: { site: Site }) {
  const { data: page, error } = useFetched<OrganiserPage>("/organiser", { mayChange: always });
  if (!page) return <p class="faint">{error ?? "Loading…"}</p>;
  const active = page.entrants.filter(({ person }) => !person.revoked);
  const handIns = active.filter((each) => each.hand_in).length;
  const counts = [
    ["Connected", active.filter(({ status }) => status?.forecast).length],
    ["Never connected", active.filter(({ status }) => !status).length],
    ["Handed in", handIns],
  ] as const;
  return (
    <>
      {page.ladder !== "running" && <p class="card warning">{LADDER_TROUBLES[page.ladder]}.</p>}
      <section class="own-place" aria-label="Totals">
        {counts.map(([title, count]) => (
          <div key={title} class="card">
            <h3>{title}</h3>
            <p>
              <b>{count}</b> <span class="faint">of {plural(active.length, "entrant")}</span>
            </p>
          </div>
        ))}
      </section>
      <OrganiserRounds page={page} handIns={handIns} />
      <Options options={page.options} />
      {page.logins_spell_names && !page.options.real_names && (
        <p class="card warning">
          This contest’s logins spell real names. Pages show aliases, but downloads, and what minds
          are told, have logins.
        </p>
      )}
      <Entrants entrants={page.entrants} site={site} />
    </>
  );
}

/** A time as a datetime-local field holds it, in the browser's zone. */
function toField(time: string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

function Options({ options }: { options: ContestOptions }) {
  const [realNames, setRealNames] = useState(options.real_names);
  const initial = options.deadline ? toField(options.deadline) : "";
  const send = ({ deadline, baselines = "" }: Record<string, string>) => {
    const changed: ContestOptions = {
      deadline:
        deadline === initial
          ? options.deadline
          : deadline
            ? new Date(deadline).toISOString()
            : null,
      baselines: baselines.split(/[\s,]+/).filter(Boolean),
      real_names: realNames,
    };
    return post("/organiser/options", changed);
  };
  return (
    <section class="card" aria-label="Options">
      <h3>Options</h3>
      <ChangeForm send={send}>
        <Field label="Deadline" name="deadline" type="datetime-local" initial={initial} />
        <Field
          label="Baselines"
          name="baselines"
          initial={options.baselines.join(", ")}
          placeholder="such as: random, fencer"
        />
        <Toggle label="Show real names to everyone" checked={realNames} onChange={setRealNames} />
      </ChangeForm>
    </section>
  );
}

function Entrants({ entrants, site }: { entrants: EntrantState[]; site: Site }) {
  const [search, setSearch] = useState("");
  const rows = entrants
    .map((entrant) => ({ ...entrant, state: stateOf(entrant, site) }))
    .filter(({ person, state }) =>
      [person.name, person.alias, person.login, person.student_id, person.email, state]
        .join(" ")
        .toLowerCase()
        .includes(search.toLowerCase()),
    );
  return (
    <section class="card entrants" aria-label="Entrants">
      <header>
        <h3>Entrants</h3>
        <input
          type="search"
          aria-label="Search"
          placeholder="Search, such as: never"
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      </header>
      <table>
        <thead>
          <tr>
            <th>Name</th>
            <th class="wide-only">Alias</th>
            <th class="wide-only">Login</th>
            <th>Mind</th>
            <th>Handed in</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ person, status, hand_in, state }) => (
            <tr key={person.login}>
              <th>
                <a href={`#/entrants/${person.login}`}>{person.name}</a>
              </th>
              <td class="text wide-only">{person.alias}</td>
              <td class="text faint wide-only">{person.login}</td>
              <td class="text">
                <span class={`light ${status?.forecast ? "on" : "faint"}`}>{state}</span>
              </td>
              <td class="text">{hand_in ? formatTime(hand_in.at) : "–"}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function stateOf({ person, status }: EntrantState, { nameOf }: Site): string {
  if (person.revoked) return "Revoked";
  if (!status) return "Never connected";
  const { forecast, last_seen } = status;
  if (forecast?.wait === "playing") return `Playing ${nameOf(forecast.opponent ?? "")}`;
  if (forecast) return forecast.wait === "held back" ? "Connected, missing turns" : "Connected";
  return last_seen ? `Last seen ${formatTime(last_seen)}` : "Away";
}
