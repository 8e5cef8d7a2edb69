/** A contest's site: its header, and the page that the address and the visitor choose. */

import { always, useFetched } from "../api";
import { factionStyles } from "../faction-styles";
import type { ContestPage } from "../generated/schemas";
import { NoticePage, PageHeader } from "../ui/page";
import { EntrantPage } from "./entrant-page";
import { OrganiserView } from "./organiser-page";
import { RoundPage } from "./round-page";
import { RulesPage } from "./rules-page";
import type { Site } from "./site";

/** The paths are /runs/RUN, /rules, /you/RUN, /organiser and /entrants/LOGIN/RUN, less any end. */
export function ContestSite({ path }: { path: string }) {
  const { data: contest, error } = useFetched<ContestPage>("/contest", { mayChange: always });
  if (!contest) return <NoticePage error={error} />;
  const { name, visitor, is_organiser } = contest;
  const names = new Map(contest.names);
  const site: Site = {
    contest,
    // Styles go by the whole contest's list, so that an entrant's is the same in every round.
    styleOf: factionStyles([...names.keys()]),
    nameOf: (faction) => names.get(faction) ?? faction,
  };
  const home = is_organiser ? "organiser" : visitor ? "you" : "runs";
  const [, given, ...rest] = /^(\/[\w-]+)+$/.test(path) ? path.split("/") : [];
  const section = given ?? home;
  const sections = [
    ...(home === "runs" ? [] : [[home, visitor ? "Your page" : "Organiser"]]),
    ["runs", "Leaderboard"],
    ["rules", "Rules"],
  ];
  return (
    <>
      <PageHeader breadcrumbs={[{ text: name }]}>
        {home !== "runs" && (
          <>
            <span class="visitor">{visitor ? site.nameOf(visitor) : "Organiser"}</span>
            <a class="action" href="?token=">
              Sign out
            </a>
          </>
        )}
      </PageHeader>
      <main class="content contest">
        {contest.link_is_refused && (
          <p class="card warning" role="alert">
            <span>
              Your link is not valid, so you see only what is public. The organiser can give you one
              that is. <a href="?token=">Dismiss</a>
            </span>
          </p>
        )}
        <h1>{name}</h1>
        <nav class="tabs" aria-label="Pages">
          {sections.map(([key, text]) => (
            <a key={key} href={`#/${key}`} aria-current={key === section && "page"}>
              {text}
            </a>
          ))}
        </nav>
        <Section key={`${visitor} ${is_organiser}`} site={site} section={section} rest={rest} />
      </main>
    </>
  );
}

function Section({ site, section, rest }: { site: Site; section: string; rest: string[] }) {
  const { visitor, is_organiser } = site.contest;
  const [first, second] = rest;
  if (section === "runs") return <RoundPage site={site} run={first} />;
  if (section === "rules") return <RulesPage login={visitor} />;
  if (section === "you" && visitor) return <EntrantPage site={site} login={visitor} run={first} />;
  if (section === "organiser" && is_organiser) return <OrganiserView site={site} />;
  if (section === "entrants" && is_organiser && first) {
    return <EntrantPage site={site} login={first} run={second} />;
  }
  return <p class="card">This page needs a private link. An entrant’s is in their file.</p>;
}
