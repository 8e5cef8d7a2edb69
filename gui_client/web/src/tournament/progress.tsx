/** A run's status and progress bar. */

import { formatNumber, plural } from "../format";
import type { RunSummary } from "../generated/schemas";
import { ACCENT } from "../palette";
import { Meter } from "../ui/widgets";

export function Progress({ run: { status, done, battles } }: { run: RunSummary }) {
  return (
    <div class="progress">
      <span class={`status ${status}`}>{status}</span>
      <span>
        {done < battles && `${formatNumber(done)} of `}
        {plural(battles, "battle")}
      </span>
      {done < battles && <Meter fraction={done / battles} colour={ACCENT} />}
    </div>
  );
}
