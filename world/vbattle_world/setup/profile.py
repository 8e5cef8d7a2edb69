"""A warrior's file, in the integers that the rules use."""

from vbattle_schemas import codes
from vbattle_schemas.files.hexmap import Terrain
from vbattle_schemas.files.warrior import Attack, Defence, Misc, Warrior
from vbattle_world.exact import billionths, scale_up
from vbattle_world.hexgrid.ground import Ground
from vbattle_world.hexgrid.routes import Gait

HAZARD_DETOUR = 10
"""A route counts a step into a hazard as this many steps."""


class Action:
    """One verb of one warrior."""

    def __init__(self, name: str, verb: int, ap: int, cost: int = 0) -> None:
        self.name = name
        self.verb = verb
        self.ap = ap
        self.cost = cost
        self.kind = codes.BASIC
        self.aim = codes.AT_CELL if verb in (codes.MOVE, codes.GO) else codes.AT_NOTHING
        self.near = self.far = 1
        self.requires = self.consumes = self.grants = 0
        self.recovery = self.window_start = self.window_end = 0
        self.cancel_into: tuple[str, ...] = ()
        self.chance = self.hp_damage = self.ep_damage = self.stun = 0
        self.passes = self.stun_passes = codes.WHOLE
        self.heal = self.effect = self.smoke_ticks = self.smoke_radius = self.boost_ticks = 0
        self.boost_hit = self.boost_block = self.boost_damage = self.boost_ap = codes.WHOLE

    def _read_attack(self, attack: Attack) -> None:
        self.kind = codes.OFFENSIVE
        self.aim = codes.AT_ENEMY
        self.near, self.far = attack.range
        self.chance = billionths(attack.hit)
        self.hp_damage = attack.damage.hp
        self.ep_damage = attack.damage.ep
        self.stun = attack.damage.stun

    def _read_defence(self, defence: Defence) -> None:
        self.kind = codes.DEFENSIVE
        self.chance = billionths(defence.block)
        self.passes = codes.WHOLE - billionths(defence.reduce)
        if defence.reduces_stun:
            self.stun_passes = self.passes

    def _read_misc(self, misc: Misc) -> None:
        self.kind = codes.MISC
        self.near, self.far = misc.range
        self.heal = misc.heal
        if misc.modifier:
            self.boost_ticks = misc.modifier.ticks
            self.boost_hit = billionths(misc.modifier.hit)
            self.boost_block = billionths(misc.modifier.block)
            self.boost_damage = billionths(misc.modifier.damage)
            self.boost_ap = billionths(misc.modifier.ap)
        if misc.smoke:
            self.effect = codes.SMOKE
            self.smoke_ticks = misc.smoke.ticks
            self.smoke_radius = misc.smoke.radius
        elif misc.opens or misc.breaches:
            self.effect = codes.OPEN if misc.opens else codes.BREACH
        if self.effect:
            self.aim = codes.AT_CELL
        elif misc.target == "ally":
            self.aim = codes.AT_ALLY


class Profile:
    """One kind of warrior in one faction."""

    def __init__(self, warrior: Warrior, index: int, faction: str, ground: Ground | None) -> None:
        self.warrior = warrior
        self.index = index
        self.name = warrior.name
        self.hp = warrior.hp
        self.ep = warrior.ep
        self.recover = warrior.rest.recover
        self.price = warrior.cost
        self.state_names = warrior.state_names
        self.states = self._bits(warrior.states)
        actions = [
            Action("wait", codes.WAIT, 1),
            Action("rest", codes.REST, warrior.rest.ap),
            Action("move", codes.MOVE, warrior.move.ap, warrior.move.ep),
            Action("go", codes.GO, warrior.move.ap, warrior.move.ep),
        ]
        for name, spec in warrior.actions.items():
            actions.append(self._action(name, len(actions), spec))
        self.actions = tuple(actions)
        self.verbs = {name: verb for verb, name in enumerate(warrior.verbs)}
        self.gait = Gait(0, [0], [0]) if ground is None else self._gait(faction, ground)

    def way_through(self, ground: Ground, terrain: int) -> Action | None:
        """Its quickest action that opens or breaches this terrain with no preparation."""
        quickest = None
        for action in self.actions:
            clears = action.effect in (codes.OPEN, codes.BREACH) and action.near <= 1 <= action.far
            if not clears or action.requires:
                continue
            possible = ground.soils[terrain].becomes(action.effect) != codes.NOBODY
            if possible and (quickest is None or action.ap < quickest.ap):
                quickest = action
        return quickest

    def _bits(self, states: list[str]) -> int:
        return sum([1 << self.state_names.index(state) for state in set(states)])

    def _action(self, name: str, verb: int, spec: Attack | Defence | Misc) -> Action:
        action = Action(name, verb, spec.ap, spec.ep)
        action.requires = self._bits(spec.requires)
        action.consumes = self._bits(spec.consumes)
        action.grants = self._bits(spec.grants)
        action.recovery = spec.recovery
        action.cancel_into = tuple(spec.cancel_into)
        action.window_start, action.window_end = spec.cancel_window or (0, spec.recovery - 1)
        if isinstance(spec, Attack):
            action._read_attack(spec)
        elif isinstance(spec, Defence):
            action._read_defence(spec)
        else:
            action._read_misc(spec)
        return action

    def _gait(self, faction: str, ground: Ground) -> Gait:
        ticks = [step_ticks(self.warrior, faction, soil.terrain) for soil in ground.soils]
        steps = [
            step * (HAZARD_DETOUR if soil.hazard_every else 1)
            for step, soil in zip(ticks, ground.soils, strict=True)
        ]
        costs = list(steps)
        for terrain in range(len(steps)):
            action = self.way_through(ground, terrain)
            if action is not None and not steps[terrain]:
                beyond = steps[ground.soils[terrain].becomes(action.effect)]
                costs[terrain] = beyond and action.ap + beyond
        return ground.gait(ticks, costs)


def step_ticks(warrior: Warrior, faction: str, terrain: Terrain) -> int:
    """How long this warrior takes to step into this terrain, or 0 if it may not."""
    welcome = not terrain.only or {warrior.name, faction, *warrior.tags} & set(terrain.only)
    if terrain.blocks_movement or not welcome:
        return 0
    return scale_up(warrior.move.ap, billionths(terrain.mobility))
