import type { RunSummary } from "../generated/schemas";
import { ACCENT } from "../palette";
import { Meter } from "../ui/widgets";
import { count, counted } from "../words";

export function Progress({ run: { status, done, battles } }: { run: RunSummary }) {
  return (
    <div class="progress">
      <span class={`status ${status}`}>{status}</span>
      <span>
        {done < battles && `${count(done)} of `}
        {counted(battles, "battle")}
      </span>
      {done < battles && <Meter fraction={done / battles} colour={ACCENT} />}
    </div>
  );
}
