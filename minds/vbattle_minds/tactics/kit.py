"""What a kind of warrior is good for, worked out once from its actions."""

from vbattle_schemas import codes
from vbattle_world.setup.profile import Action, Profile


def expected_damage(attack: Action) -> float:
    return attack.hp_damage * (attack.chance * 1e-9)


def stopping_power(defence: Action) -> float:
    """The share of the damage that a defence is expected to stop."""
    return defence.chance * 1e-9 * (1 - defence.passes * 1e-9)


class Kit:
    def __init__(self, profile: Profile) -> None:
        self._read(profile)

    def effort(self, action: Action) -> float:
        """The ticks that an action takes, with the rest that it will cost."""
        return action.ap + action.cost * self._breath

    def _read(self, profile: Profile) -> None:
        self._breath = profile.actions[codes.REST].ap / profile.recover
        self.guard: Action | None = None
        self.smoke: Action | None = None
        attacks, aids, preparations = [], [], []
        healing = 0.0
        for action in profile.actions:
            if action.kind == codes.OFFENSIVE:
                attacks.append(action)
            elif action.kind == codes.DEFENSIVE:
                if self.guard is None or stopping_power(action) > stopping_power(self.guard):
                    self.guard = action
            elif action.effect == codes.SMOKE:
                self.smoke = action
            elif action.heal or action.boost_ticks:
                aids.append(action)
                if action.aim == codes.AT_ALLY:
                    healing = max(healing, action.heal / self.effort(action))
            elif action.grants and action.aim == codes.AT_NOTHING:
                preparations.append(action)
        self.attacks: tuple[Action, ...] = tuple(attacks)
        self.aids: tuple[Action, ...] = tuple(aids)
        self.preparations: tuple[Action, ...] = tuple(preparations)

        self.pace = 0.0  # The HP per tick of its best attack.
        self.near = self.reach = 1  # The range of that attack.
        self.farthest = 1
        for attack in self.attacks:
            self.farthest = max(self.farthest, attack.far)
            pace = expected_damage(attack) / self._cycle(attack)
            if pace > self.pace:
                self.pace, self.near, self.reach = pace, attack.near, attack.far
        self.menace = max(self.pace, healing, 0.01)
        self.shoots = self.reach > 2 or self.near > 1
        self.nurses = healing > self.pace

    def _cycle(self, attack: Action) -> float:
        """The effort of an attack, with that of getting ready for the next."""
        effort = self.effort(attack)
        for preparation in self.preparations:
            if preparation.grants & attack.requires & attack.consumes:
                return effort + self.effort(preparation)
        return effort
