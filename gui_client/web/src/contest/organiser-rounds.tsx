/** The organiser's list of rounds, with the buttons that grade, publish, name and delete one. */

import { plural } from "../format";
import type { OrganiserPage, OrganiserRound } from "../generated/schemas";
import { runPath } from "../route";
import { post, useChange } from "./changes";
import { formatTime } from "./site";

export function OrganiserRounds({ page, handIns }: { page: OrganiserPage; handIns: number }) {
  const { is_running, output } = page.grading;
  const { isBusy, message, attempt } = useChange();
  return (
    <section class="card rounds" aria-label="Rounds">
      <header>
        <h3>Rounds</h3>
        <button
          type="button"
          disabled={isBusy || is_running || handIns < 2}
          title="A round needs two hand-ins. It stays private until you publish it."
          onClick={() => attempt(() => post("/organiser/grade"))}
        >
          {is_running ? "Grading…" : `Grade ${plural(handIns, "hand-in")}`}
        </button>
      </header>
      {message}
      {page.rounds.length === 0 && <p class="faint">No ladder or round has started.</p>}
      <ul>
        {page.rounds.map((round) => (
          <Row key={round.link.key} {...round} />
        ))}
      </ul>
      {output && (
        <div class="log-text" role="log" aria-label="The last grading">
          <pre>{output.trim()}</pre>
        </div>
      )}
    </section>
  );
}

function Row({ link, summary }: OrganiserRound) {
  const { isBusy, message, attempt } = useChange();
  const path = `/organiser/runs/${link.key}`;
  const rename = () => {
    const name = prompt("The new name:", link.name);
    if (name !== null) attempt(() => post(path, { name }));
  };
  const remove = () => {
    if (confirm(`Delete ${link.name} for good, with its results and logs?`)) {
      attempt(() => post(`${path}/delete`));
    }
  };
  return (
    <li>
      <span class="round-info">
        <a href={`#${runPath(link.key)}`}>{link.name}</a>
        <span class={`status ${link.is_public ? "running" : ""}`}>
          {link.is_public ? "public" : "private"}
        </span>
        <span class="faint">
          {summary.status} · {plural(summary.done, "battle")} · {formatTime(summary.started)}
        </span>
      </span>
      <span class="buttons">
        {message}
        <Publish link={link} summary={summary} />
        <button type="button" disabled={isBusy} onClick={rename}>
          Rename
        </button>
        <button type="button" disabled={isBusy || summary.status === "running"} onClick={remove}>
          Delete
        </button>
      </span>
    </li>
  );
}

/** The button that makes a round public, or private again. */
export function Publish({ link, summary }: OrganiserRound) {
  const { isBusy, message, attempt } = useChange();
  const published = !link.is_public;
  return (
    <>
      {message}
      <button
        type="button"
        disabled={isBusy || (link.kind === "graded" && summary.status !== "finished")}
        onClick={() => attempt(() => post(`/organiser/runs/${link.key}`, { published }))}
      >
        {published ? "Publish" : "Make private"}
      </button>
    </>
  );
}
