/** An entrant's own page, which the organiser can also read. */

import { always, useFetched } from "../api";
import type { OwnPage } from "../generated/schemas";
import { ChangeForm, Field, post } from "./changes";
import { Connection } from "./connection";
import { HandInCard } from "./hand-in";
import { OwnRound } from "./own-round";
import { RoundTabs } from "./round-page";
import { chooseRound, type Site } from "./site";

export function EntrantPage({ site, login, run }: { site: Site; login: string; run?: string }) {
  const { rounds, is_organiser } = site.contest;
  const as = is_organiser ? `?as=${login}` : "";
  const { data: page, error } = useFetched<OwnPage>(`/own${as}`, { mayChange: always });
  if (!page) return <p class="faint">{error ?? "Loading…"}</p>;
  const round = chooseRound(rounds, run);
  const base = is_organiser ? `/entrants/${login}` : "/you";
  return (
    <>
      {is_organiser && <Identity page={page} />}
      <div class="columns">
        <Connection page={page} site={site} />
        <HandInCard page={page} isOrganiser={is_organiser} />
      </div>
      <RoundTabs rounds={rounds} shown={round?.key} pathOf={(key) => `${base}/${key}`} />
      {round && <OwnRound key={round.key} {...{ site, login, round, as }} />}
      {!is_organiser && !page.options.real_names && <Alias page={page} />}
    </>
  );
}

function Alias({ page }: { page: OwnPage }) {
  const { name, alias } = page.entrant.person;
  return (
    <section class="card" aria-label="Alias">
      <h3>Alias</h3>
      <p>
        Others see only your alias. The organiser also sees your name, <b>{name}</b>.
      </p>
      <ChangeForm send={(fields) => post("/own/alias", fields)}>
        <Field label="Your alias" name="alias" initial={alias ?? ""} />
      </ChangeForm>
    </section>
  );
}

function Identity({ page }: { page: OwnPage }) {
  const { login, name, alias, student_id, email, revoked } = page.entrant.person;
  const send = (fields: Record<string, string>) =>
    post(`/organiser/entrants/${login}`, { name: fields.name, alias: fields.alias || null });
  return (
    <section class="card" aria-label="Entrant">
      <h2>
        {name} {revoked && <span class="status">revoked</span>}
      </h2>
      <p class="faint">
        {[login, student_id, email].filter(Boolean).join(" · ")}. Below is their page, as they see
        it, and with your private rounds.
      </p>
      <ChangeForm send={send}>
        <Field label="Name" name="name" initial={name} />
        <Field label="Alias" name="alias" initial={alias ?? ""} />
      </ChangeForm>
    </section>
  );
}
