"""A situation as a PDDL problem, for the domain in domain.pddl."""

import re
from collections.abc import Iterable, Iterator

from vbattle_minds.planner.company import Platoon
from vbattle_minds.planner.situation import Situation


def names_of(platoons: Iterable[Platoon]) -> dict[Platoon, str]:
    """A name that PDDL allows for each platoon, whatever its own is."""
    return {
        platoon: "-".join([f"p{number}", *re.findall("[a-z0-9]+", platoon.name.lower()[:30])])
        for number, platoon in enumerate(platoons, 1)
    }


def write_problem(situation: Situation) -> str:
    """The text of the problem's file."""
    names = names_of(situation.places)
    lanes = {
        f"{site.name}-lane-{n + 1}": site for site in situation.sites for n in range(site.lanes)
    }
    levels = range(1, 1 + max(site.resistance for site in situation.sites))
    objects = {
        "platoon": list(names.values()),
        "site": [site.name for site in situation.sites],
        "lane": list(lanes),
        "level": [f"level-{level}" for level in levels],
    }
    facts = [*_platoon_facts(situation, names), *_site_facts(situation), *_leg_facts(situation)]
    facts += [f"(lane-of {lane} {site.name}) (vacant {lane})" for lane, site in lanes.items()]
    fighters = [names[each] for each in names if each not in _shooters(situation)]
    facts += [f"(share {fighters[n - 1]} level-{n} level-{n - 1})" for n in levels]
    sections = {
        "(:objects": [f"{' '.join(each)} - {kind}" for kind, each in objects.items() if each],
        "(:init": facts,
        "(:goal (and": list(_goals(situation, names)),
    }
    lines = [f"(define (problem {situation.mission})", "  (:domain company)"]
    for head, body in sections.items():
        lines.append("\n    ".join([f"  {head}", *body]) + ")" * head.count("("))
    return "\n".join(lines) + ")\n"


def _shooters(situation: Situation) -> list[Platoon]:
    """The platoons that support by fire. None do if that would leave nobody to assault."""
    shooters = [platoon for platoon in situation.places if platoon.shoots]
    return shooters if len(shooters) < len(situation.places) else []


def _platoon_facts(situation: Situation, names: dict[Platoon, str]) -> Iterator[str]:
    for platoon, site in situation.places.items():
        name, shoots = names[platoon], platoon in _shooters(situation)
        truths = {"shoots": shoots, "fights": not shoots, "free": True}
        for skill in ("smokes", "breaches", "opens"):
            truths[skill] = any(getattr(each.skills, skill) for each in platoon.members)
        yield " ".join([f"({fact} {name})" for fact, holds in truths.items() if holds])
        yield f"(at {name} {site.name})"
        # Only at a narrow way does a platoon have to wait its turn.
        sites = {start: None for start, goal in situation.legs if goal.resistance}
        yield from [f"(formed {name} {s.name})" for s in sites if s is site or not s.way]


def _site_facts(situation: Situation) -> Iterator[str]:
    for site in situation.sites:
        if site is situation.objective or site in situation.guarded:
            yield f"(key {site.name})"
        if not site.resistance:
            yield f"(safe {site.name})"
            continue
        yield f"(held {site.name}) (resists {site.name} level-{site.resistance})"
        if not _shooters(situation):
            yield f"(suppressed {site.name})"


def _leg_facts(situation: Situation) -> Iterator[str]:
    for (start, goal), leg in situation.legs.items():
        facts = ["leg", leg.barrier or "open"]
        facts += ["wall"] if leg.barrier == "door" else []  # A door can be broken down too.
        facts += [] if leg.exposed else ["covered"]
        yield " ".join([f"({fact} {start.name} {goal.name})" for fact in facts])


def _goals(situation: Situation, names: dict[Platoon, str]) -> Iterator[str]:
    objective = situation.objective
    for site in [objective, *situation.guarded]:
        yield f"(secured {site.name})"
    for platoon, name in names.items():
        if situation.guarded:
            yield f"(posted {name})"
        elif objective.resistance and platoon in _shooters(situation):
            yield f"(supporting {name} {objective.name})"
        else:
            yield f"(securing {name} {objective.name})"
