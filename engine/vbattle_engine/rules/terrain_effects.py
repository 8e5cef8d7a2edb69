# build: core
"""Terrain effects: doors, breaches, smoke, hazards and scheduled changes."""

from vbattle_core.language import Array, copy_record
from vbattle_engine.event_log import add_warrior_event, digest_cell, report_terrain
from vbattle_engine.rules.flood import flood_from, start_flood
from vbattle_engine.rules.map_changes import can_change, fire_due_changes, next_change_tick
from vbattle_engine.rules.warriors import mark_struck
from vbattle_engine.state import BattleRecord
from vbattle_schemas import codes, columns
from vbattle_world.hexgrid.terrain import changed_terrain, cleared_kind, terrain_at
from vbattle_world.setup.warrior_stats import Action


def clear_way(battle: BattleRecord, action: Action, spot: int) -> None:
    """Open a door, or breach a wall."""
    terrain = battle.truth.terrain
    _change(
        battle, spot, cleared_kind(terrain_at(terrain, spot), action.effect), terrain.smoky[spot]
    )


def lay_smoke(battle: BattleRecord, action: Action, centre: int) -> None:
    """Fill the cells within an action's radius of a spot with smoke."""
    rules, until = battle.rules, battle.tick + action.smoke_ticks
    start_flood(rules, centre)
    inner = 0
    for _ in range(action.smoke_radius):
        rim = len(rules.queue)
        for spot in rules.queue[inner:rim]:
            flood_from(rules, spot)
        inner = rim
    _sort(rules.queue)
    for spot in rules.queue:
        _keep_smoky(battle, spot, until)
    battle.terrain_due = min(battle.terrain_due, until)


def play_terrain(battle: BattleRecord) -> None:
    """Clear the smoke, make the changes and inflict the hazards that are due on this tick."""
    _clear_smoke(battle)
    if len(battle.rules.changes):
        _make_changes(battle)
    _inflict_hazards(battle)
    schedule_terrain(battle)


def schedule_terrain(battle: BattleRecord) -> None:
    """Set `terrain_due` to the next tick on which the map may act."""
    due = next_change_tick(battle) if len(battle.rules.changes) else codes.NEVER
    for smoke in battle.buffers.smoke:
        due = min(due, smoke.until)
    for period in battle.rules.hazard_periods:
        due = min(due, battle.tick - battle.tick % period + period)
    battle.terrain_due = due


def _change(battle: BattleRecord, spot: int, kind: int, smoky: bool) -> None:
    truth = battle.truth
    truth.terrain = changed_terrain(truth.terrain, truth.own_terrain, spot, kind, smoky)
    battle.needs_sight_update = battle.terrain_changed = True
    # Under fog, it is reported again to each team that comes to see it.
    report_terrain(battle, spot, 0 if battle.rules.fog else battle.rules.everyone)


def _keep_smoky(battle: BattleRecord, spot: int, until: int) -> None:
    buffers, was_smoky = battle.buffers, battle.truth.terrain.smoky[spot]
    for smoke in buffers.smoke[: len(buffers.smoke) if was_smoky else 0]:
        if smoke.spot == spot:
            smoke.until = max(smoke.until, until)
            return
    if buffers.smoke.make_room(buffers.pool, 1):
        smoke = buffers.smoke.add()
        smoke.spot, smoke.until = spot, until
    if not was_smoky:
        _change(battle, spot, battle.truth.terrain.kinds[spot], True)


def _clear_smoke(battle: BattleRecord) -> None:
    clouds = battle.buffers.smoke
    battle.buffers.smoke.clear()
    for smoke in clouds:
        if smoke.until > battle.tick:
            copy_record(battle.buffers.smoke.add(), smoke)
        else:
            _change(battle, smoke.spot, battle.truth.terrain.kinds[smoke.spot], False)


def _make_changes(battle: BattleRecord) -> None:
    buffers = battle.buffers
    fire_due_changes(battle)
    pending_spots = buffers.pending_spots
    buffers.pending_spots.clear()
    for spot in pending_spots:
        kind = buffers.pending_kinds[spot] - 1
        if can_change(battle, spot, kind):
            buffers.pending_kinds[spot] = 0
            digest_cell(battle, spot)
            _change(battle, spot, kind, battle.truth.terrain.smoky[spot])
        else:
            buffers.pending_spots.append(spot)


def _inflict_hazards(battle: BattleRecord) -> None:
    for me in battle.truth.fighters:
        stats = terrain_at(battle.truth.terrain, me.spot) if me.seen else None
        if stats is not None and stats.hazard_every and battle.tick % stats.hazard_every == 0:
            warrior = battle.warriors[me.id]
            warrior.hp_loss += stats.hazard_hp
            warrior.ep_loss += stats.hazard_ep
            mark_struck(battle, warrior)
            if battle.logging:
                row = add_warrior_event(battle, codes.HAZARD, warrior)
                row[columns.HAZARD_HP_DAMAGE] = stats.hazard_hp
                row[columns.HAZARD_EP_DAMAGE] = stats.hazard_ep


def _sort(spots: Array[int]) -> None:
    """Sort spots in place, by insertion, as a cloud is small."""
    for index in range(1, len(spots)):
        spot, place = spots[index], index
        while place and spots[place - 1] > spot:
            spots[place] = spots[place - 1]
            place -= 1
        spots[place] = spot
