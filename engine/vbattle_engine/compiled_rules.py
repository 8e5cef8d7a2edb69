# build: face
"""The compiling of a setup into the rules' tables."""

import math
from typing import Any

from vbattle_core.language import Array, Face, copy_record, empty_array, internal, new
from vbattle_core.memory import Memory
from vbattle_engine.block import block_of, new_battle
from vbattle_engine.deployment import Deployment
from vbattle_engine.rule_tables import RewardWeights, RuleTables, ScheduledChange, ShopRules
from vbattle_schemas import codes
from vbattle_schemas.events import RESULTS
from vbattle_world.hexgrid.compiled_map import CompiledMap, int_array
from vbattle_world.setup.compiled_setup import CompiledSetup
from vbattle_world.setup.scenario import Scenario


@internal
def rules_of(compiled: CompiledSetup) -> "CompiledRules":
    """The rules of a setup, compiled once for all its battles."""
    if CompiledRules not in compiled.attachments:
        compiled.attachments[CompiledRules] = _compile_rules(compiled)
    rules: CompiledRules = compiled.attachments[CompiledRules]
    return rules


@internal
def _compile_rules(compiled: CompiledSetup) -> "CompiledRules":
    """Setups of one outline share their rules' tables, if their warriors change nothing there."""
    scenario = compiled.record
    key = CompiledRules, scenario.counters, scenario.status_slots, _has_cancels(scenario)
    rules = CompiledRules(compiled, compiled.outline_attachments.get(key))
    if rules.suits_other_warriors:
        compiled.outline_attachments[key] = rules
    return rules


@internal
def _has_cancels(scenario: Scenario) -> bool:
    for stats in scenario.sides[0].stats:
        for action in stats.actions:
            if len(action.cancel_into):
                return True
    return False


class CompiledRules(Face):
    """The owner of the RuleTables of one setup."""

    record: RuleTables
    memory: Memory
    suits_other_warriors: bool
    """Whether its own tables hold nothing of the setup's names or of its warriors' stats."""
    _like: "CompiledRules | None"
    _setup: Any
    _map: CompiledMap

    def __init__(self, compiled: CompiledSetup, like: "CompiledRules | None") -> None:
        """Compile a setup's rules, or share the tables of those `like` them."""
        self._like, self.memory = like, compiled.memory
        self.record = new(self.memory.pool, RuleTables)
        if like is not None:
            copy_record(self.record, like.record)
        self.record.scenario = compiled.record
        if like is None:
            self._compile(compiled)

    @property
    def original(self) -> "CompiledRules":
        """The owner of its tables. Battles whose rules have one original have one layout."""
        return self if self._like is None else self._like

    def _compile(self, compiled: CompiledSetup) -> None:
        self._setup, self._map = compiled.setup, compiled.map
        self._compile_flags()
        self._compile_seats(compiled)
        self._compile_units()
        deployment = Deployment(self._setup, self._setup.map) if self._setup.map else None
        self.record.shops.allocate(self.memory.pool, len(self._setup.sides))
        for side in range(len(self._setup.sides)):
            self._compile_shop(self.record.shops[side], side, deployment)
        if deployment is not None:
            self._compile_starts(deployment.layouts)
            self._compile_scatters(deployment.scatters)
            self._compile_terrain()
        temporary = Memory()
        blank = block_of(new_battle(self.record, temporary.pool))
        self.record.blank.allocate(self.memory.pool, len(blank))
        self.record.blank.copy_from(blank)
        # In a copy, which shops also need, a warrior that is not yet seen has the stats in `blank`.
        is_particular = self.record.copies > 0 or self.record.has_stop_action
        self.suits_other_warriors = deployment is None and not is_particular

    def _compile_flags(self) -> None:
        setup, rules, scenario = self._setup, self.record, self.record.scenario
        rules.everyone = (1 << len(scenario.sides)) - 1
        rules.team_sides.allocate(self.memory.pool, scenario.teams)
        for side in scenario.sides:
            rules.team_sides[side.team] = side.teammates
        rules.fog, rules.delay = scenario.has_map and setup.fog, setup.delay
        has_shops = any([each.shop for each in setup.sides])
        rules.copies = scenario.teams if rules.fog or rules.delay else 1 if has_shops else 0
        rules.tracks_contact = rules.fog or rules.delay > 0 or scenario.has_commanders
        reactions = [actor.reaction for actor in [*setup.seats, *setup.units]]
        rules.reactions = int_array(self.memory, reactions)
        rules.has_cancels = _has_cancels(scenario)
        rules.always_defers_orders = rules.has_cancels or rules.delay > 0 or any(reactions)
        rules.has_objectives = any([each.objective.kind != "kill" for each in setup.sides])
        rules.has_stop_action = setup.stop.action is not None
        rules.stop_action_wins = rules.has_stop_action and setup.stop.action.wins
        rules.first_defeat = setup.stop.first_defeat

    def _compile_seats(self, compiled: CompiledSetup) -> None:
        setup, rules = self._setup, self.record
        rules.seats.allocate(self.memory.pool, len(setup.seats))
        first_with: dict[Any, int] = {}
        first_of_side: dict[int, int] = {}
        for index, seat in enumerate(setup.seats):
            within_side = index - first_of_side.setdefault(seat.side, index)
            rules.seats[index].pool_roller = within_side if setup.pools == "mirrored" else index
            first = first_with.setdefault(seat.reward, index)
            if first == index:
                rules.seats[index].weights = self._weights(seat.reward)
            rules.seats[index].weights = rules.seats[first].weights
            if rules.has_stop_action:
                rules.seats[index].stop_verbs = self._stop_verbs(seat, compiled.verb_codes)

    def _weights(self, reward: Any) -> RewardWeights:
        weights = new(self.memory.pool, RewardWeights)
        shaping = [weight for term, weight in vars(reward).items() if term not in RESULTS]
        weights.shaped = any(shaping)
        weights.win, weights.loss, weights.draw = reward.win, reward.loss, reward.draw
        weights.damage_dealt, weights.damage_taken = reward.damage_dealt, reward.damage_taken
        weights.healing, weights.kill, weights.death = reward.healing, reward.kill, reward.death
        weights.alive, weights.ally_death = reward.alive, reward.ally_death
        weights.holding, weights.leader_alive = reward.holding, reward.leader_alive
        weights.leader_death, weights.leader_damage = reward.leader_death, reward.leader_damage
        return weights

    def _stop_verbs(self, seat: Any, verb_codes: Any) -> Array[int]:
        stop, faction = self._setup.stop.action, self._setup.sides[seat.side].faction
        verbs = []
        for warrior, by_name in zip(self._setup.profiles, verb_codes, strict=True):
            is_named = stop.warrior in (seat.name, seat.group, warrior.name)
            is_meant = is_named and (stop.faction or faction) == faction
            verbs.append(by_name.get(stop.action, codes.NO_VERB) if is_meant else codes.NO_VERB)
        return int_array(self.memory, verbs)

    def _compile_units(self) -> None:
        setup, rules, scenario = self._setup, self.record, self.record.scenario
        below: list[list[int]] = [[] for _ in setup.units]
        for actor in range(len(scenario.actors)):
            if scenario.actors[actor].unit != codes.NOBODY:
                below[scenario.actors[actor].unit - scenario.seats].append(actor)
        rules.units.allocate(self.memory.pool, len(setup.units))
        for index in range(len(setup.units)):
            unit, info = rules.units[index], scenario.actors[scenario.seats + index]
            unit.warriors = int_array(self.memory, [a for a in below[index] if a < scenario.seats])
            unit.units = int_array(self.memory, [a for a in below[index] if a >= scenario.seats])
            unit.spread = 1 + math.isqrt(len(info.members) // 3)
            side = setup.sides[info.side]
            unit.has_shop = side.shop is not None and side.unit == scenario.seats + index
            for seat in info.members[: 0 if info.bout == codes.NOBODY else len(info.members)]:
                rules.seats[seat].commanded = True

    def _compile_shop(self, shop: ShopRules, side: int, deployment: Any) -> None:
        setup = self._setup
        offer = setup.sides[side].shop
        if offer is None:
            return
        shop.exists = True
        shop.starting_points, shop.income, shop.every = offer.points, offer.income, offer.every
        shop.cheapest = min([setup.profiles[profile].cost for profile in offer.profiles])
        seats = [i for i, seat in enumerate(setup.seats) if seat.side == side and seat.reserve]
        shop.seats = int_array(self.memory, seats)
        if deployment is not None:
            shop.entrances = self._areas([self._spots(way) for way in deployment.entrances(side)])

    def _compile_starts(self, layouts: Any) -> None:
        sides_in: dict[Any, set[int]] = {}
        for seat in layouts[0]:
            cells = [layout[seat] for layout in layouts]
            self.record.seats[seat].starts = int_array(self.memory, self._spots(cells))
            for cell in cells:
                sides_in.setdefault(cell, set()).add(self._setup.seats[seat].side)
        self.record.one_layout = any([len(sides) > 1 for sides in sides_in.values()])

    def _compile_scatters(self, scatters: Any) -> None:
        for seats, cells in scatters:
            spots = int_array(self.memory, self._spots(cells))
            for seat in seats:
                self.record.seats[seat].scatter = spots

    def _compile_terrain(self) -> None:
        rules, pool, size = self.record, self.memory.pool, self._map.grid.size
        periods = set()
        for stats in self._map.start.stats:
            periods.add(stats.hazard_every)
        rules.hazard_periods = int_array(self.memory, sorted(periods - {0}))
        rules.claims.allocate(pool, 2 * size)
        rules.claims.fill(codes.NOBODY)
        rules.queued.allocate(pool, size)
        rules.queue.allocate(pool, size)
        rules.queue.clear()
        for side in rules.scenario.sides:
            if side.home == codes.NO_CELL and not rules.middle:
                rules.middle = self._map.middle(self._map.spots)
        rules.changes.allocate(pool, len(self._setup.changes))
        for index in range(len(rules.changes)):
            self._compile_change(rules.changes[index], self._setup.changes[index])

    def _compile_change(self, scheduled: ScheduledChange, change: Any) -> None:
        scheduled.terrain = list(self._setup.map.terrains).index(change.terrain)
        scheduled.tick, scheduled.count = change.tick, change.count
        scheduled.side = codes.NOBODY if change.side is None else change.side - 1
        areas = [self._map.place(name) for name in change.place] or [self._spots(change.cells)]
        scheduled.areas = self._areas(areas)
        if change.side is not None:
            scheduled.approaches = self._areas([self._around(a, change.within) for a in areas])

    def _around(self, spots: Any, steps: int) -> Any:
        """These spots, and the cells within some steps of them."""
        reached, rim, offsets = set(spots), set(spots), self._map.steps
        for _ in range(steps):
            rim = {spot + offset for spot in rim for offset in offsets} - reached
            rim = {spot for spot in rim if self._map.cell_at(spot) is not None}
            reached |= rim
        return list(reached)

    def _areas(self, areas: Any) -> Array[Array[int]]:
        arrays: Array[Array[int]] = empty_array()
        arrays.allocate(self.memory.pool, len(areas))
        for index in range(len(arrays)):
            arrays[index] = int_array(self.memory, areas[index])
        return arrays

    def _spots(self, cells: Any) -> Any:
        return [self._map.spot_at(cell) for cell in cells]
