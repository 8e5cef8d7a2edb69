/** The card on which an entrant hands in a folder or a zip. */

import { plural } from "../format";
import type { OwnPage } from "../generated/schemas";
import { post, useChange } from "./changes";
import { formatBytes, formatDuration, formatTime, secondsBetween } from "./site";

/** Grading leaves these out, so they need not be sent. */
const LITTER = /(^|\/)(\.git|\.?venv|__pycache__)\//;

const pathOf = (file: File) => file.webkitRelativePath || file.name;

async function upload(chosen: File[], { most_bytes, most_files }: OwnPage): Promise<void> {
  const files = chosen.filter((file) => !LITTER.test(pathOf(file)));
  const size = files.reduce((sum, file) => sum + file.size, 0);
  if (size > most_bytes) {
    throw new Error(`That is ${formatBytes(size)}, and the limit is ${formatBytes(most_bytes)}.`);
  }
  if (files.length > most_files) {
    throw new Error(`That folder has over ${plural(most_files, "file")}. Hand it in as a zip.`);
  }
  const form = new FormData();
  for (const file of files) form.append("file", file, pathOf(file));
  await post("/own/hand-in", form);
}

export function HandInCard({ page, isOrganiser }: { page: OwnPage; isOrganiser: boolean }) {
  const { hand_in, person } = page.entrant;
  const { deadline } = page.options;
  const left = deadline ? secondsBetween(page.now, deadline) : Number.POSITIVE_INFINITY;
  const { isBusy, message, attempt } = useChange();
  const picker = (text: string, attributes: object) => (
    <label class="file-button">
      {text}
      <input
        type="file"
        disabled={isBusy}
        {...attributes}
        onChange={({ currentTarget: input }) => {
          const files = [...(input.files ?? [])];
          input.value = ""; // So that the same choice can be made again, once it is mended.
          if (files.length) attempt(() => upload(files, page), "Handed in. Grading will take it.");
        }}
      />
    </label>
  );
  return (
    <section class="card hand-in" aria-label="Hand-in">
      <h3>Hand-in for {person.name}</h3>
      <h2 class={`light ${hand_in ? "on" : ""}`}>
        {hand_in ? `Handed in ${formatTime(hand_in.at)}` : "Nothing handed in"}
      </h2>
      {hand_in && (
        <p>
          {plural(hand_in.files, "file")}, {formatBytes(hand_in.size)}, SHA-256{" "}
          <code title={hand_in.sha256}>{hand_in.sha256.slice(0, 12)}…</code> Grading will start{" "}
          <code>{hand_in.starts}</code>.
        </p>
      )}
      <p class="faint">
        {!deadline
          ? "There is no deadline yet."
          : left > 0
            ? `The deadline is ${formatTime(deadline)}, in ${formatDuration(left)}.`
            : `The deadline passed on ${formatTime(deadline)}.`}
        {left > 0 && hand_in && " A new hand-in replaces this one, unless it is refused."}
      </p>
      {isOrganiser && hand_in && (
        <a href={`api/organiser/hand-ins/${person.login}.zip`} download>
          Download it
        </a>
      )}
      {!isOrganiser && left > 0 && (
        <div class="buttons">
          {picker("Hand in a folder", { webkitdirectory: true })}
          {picker("Hand in a zip", { accept: ".zip,.tar,.gz,.tgz,.py" })}
          {isBusy && <span class="faint">Checking…</span>}
        </div>
      )}
      {message}
    </section>
  );
}
