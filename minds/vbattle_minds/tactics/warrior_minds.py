"""The `novice`, `soldier` and `veteran` minds: one decision function, three sets of defaults."""

from typing import Any, ClassVar

from vbattle_minds.tactics.options import NoviceOptions, SoldierOptions, VeteranOptions
from vbattle_minds.tactics.policy import TacticalPolicy
from vbattle_minds.tactics.purchases import purchases
from vbattle_world.mind import CompiledMind
from vbattle_world.views.bout import Bout
from vbattle_world.views.unit_view import UnitView
from vbattle_world.views.view import View


class Novice(CompiledMind):
    """A warrior that escapes danger, or else acts on what is in reach, or else moves, or rests."""

    Options: ClassVar[type[NoviceOptions]] = NoviceOptions
    stateless = True

    def __init__(self, **options: Any) -> None:
        super().__init__()
        self.options = self.Options(**options)
        self._key = (TacticalPolicy, *dict(self.options).values())

    def policy_for(self, bout: Bout) -> TacticalPolicy:
        """The bout's policy, which the bout keeps for any mind with the same options."""
        policy: TacticalPolicy | None = bout.attachments.get(self._key)
        if policy is None:
            policy = TacticalPolicy(bout.knowledge.compiled, bout, self.options)
            bout.attachments[self._key] = policy
        return policy

    def decide(self, view: View) -> Any:
        return self.policy_for(view.bout).choose(view)

    def command(self, view: UnitView) -> Any:
        return purchases(view)


class Soldier(Novice):
    """A novice that picks its targets, guards, keeps its distance and uses the ground."""

    Options = SoldierOptions


class Veteran(Novice):
    """A soldier that reads what has been declared, and keeps with its army."""

    Options = VeteranOptions
