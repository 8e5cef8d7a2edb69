"""Attacks, and the damage that they do."""

from vbattle_engine.body import Body
from vbattle_engine.state import State
from vbattle_schemas import codes
from vbattle_world.exact import scale
from vbattle_world.setup.profile import Action

_LOWEST_EP = -1_000_000_000
_HEIGHT_BONUS = codes.WHOLE // 10
_MOST_LEVELS = 5


class Combat:
    def __init__(self, state: State) -> None:
        self._state = state

    def reaches(self, body: Body, action: Action, target: Body) -> bool:
        """Whether an action still reaches the warrior that it was declared against."""
        if target.hp <= 0 or not self._state.has_map or target is body:
            return target.hp > 0
        state = self._state
        distance = state.grid.distance(body.spot, target.spot)
        if action.kind == codes.OFFENSIVE and action.far == 1:
            return distance <= 2
        return distance >= action.near and state.ground.sight.sees(
            body.spot, target.spot, action.far
        )

    def resolve(self, body: Body, attack: Action) -> None:
        """Roll an attack. Its damage is only noted, so the state stays as the tick found it."""
        state = self._state
        target = state.bodies[body.aim_seat]
        outcome = codes.OUT_OF_REACH
        chance = hit_roll = block_chance = block_roll = -1
        hp_damage = ep_damage = stun = 0
        if self.reaches(body, attack, target):
            chance = self._hit_chance(body, attack, target)
            hit_roll = state.roll(body.id, codes.ROLL_HIT)
            outcome = codes.HIT if hit_roll < chance else codes.MISSED
        if outcome == codes.HIT:
            hp_damage, ep_damage, stun = attack.hp_damage, attack.ep_damage, attack.stun
            if body.boost is not None and state.tick <= body.boost_until:
                hp_damage = scale(hp_damage, body.boost.boost_damage)
            if target.verb >= 0 and target.deed.kind == codes.DEFENSIVE:
                defence = target.deed
                block_chance = self._block_chance(target, defence)
                block_roll = state.roll(body.id, codes.ROLL_BLOCK)
                if block_roll < block_chance:
                    outcome = codes.BLOCKED
                    hp_damage = scale(hp_damage, defence.passes)
                    ep_damage = scale(ep_damage, defence.passes)
                    stun = scale(stun, defence.stun_passes)
            target.hp_loss += hp_damage
            target.ep_loss += ep_damage
            target.stun = max(target.stun, stun)
            body.dealt += min(hp_damage, target.hp)
        if outcome != codes.OUT_OF_REACH:
            state.strike(target)
            if target.assailant == codes.NOBODY or self._is_harder(body, hp_damage, target):
                target.assailant, target.hardest_blow = body.id, hp_damage
        if state.log.on:
            # An attack that never gets there is noticed only by those who see both ends of it.
            seen_by = target.seen_by & (body.seen_by if outcome == codes.OUT_OF_REACH else -1)
            seen_by |= body.camp.cause.teammates
            state.log.add(codes.ATTACK, seen_by, body.id, target.id, attack.verb, target.spot)
            state.log.values(outcome, chance, hit_roll, block_chance)
            state.log.more_values(block_roll, hp_damage, ep_damage, stun)

    def land(self, body: Body) -> None:
        """Take the sum of all that struck a warrior on this tick."""
        state = self._state
        if body.hp_loss or body.ep_loss:
            lost = min(body.hp_loss, body.hp)
            body.hp -= lost
            body.ep = max(body.ep - body.ep_loss, _LOWEST_EP)
            body.taken += lost
            if body.leader:
                body.camp.leader_damage += lost
            state.touch(body)
            state.log.fold(body.hp, body.ep)
            if state.log.on:
                state.report(codes.DAMAGE, body, body.hp, body.ep)
        if body.hp <= 0:
            self._kill(body)
        elif body.stun:
            self._stun(body)
        elif body.verb == codes.WAIT:
            state.wake(body)
        body.struck = False
        body.hp_loss = body.ep_loss = body.stun = body.hardest_blow = 0
        body.assailant = codes.NOBODY

    def cost(self, body: Body, action: Action) -> int:
        """The EP that an action costs where it is made, or that a move costs where it leads."""
        if not self._state.has_map:
            return action.cost
        spot = body.aim_spot if action.verb == codes.MOVE else body.spot
        return scale(action.cost, self._state.ground.soil(spot).exhaustion)

    def _hit_chance(self, body: Body, attack: Action, target: Body) -> int:
        if not self._state.has_map and body.boost is None:
            return attack.chance
        return self._modified_chance(body, attack, target)

    def _modified_chance(self, body: Body, attack: Action, target: Body) -> int:
        state = self._state
        boost = body.boost_at(state.tick)
        keenness = codes.WHOLE if boost is None else boost.boost_hit
        footing = cover = height = codes.WHOLE
        if state.has_map:
            here, there = state.ground.soil(body.spot), state.ground.soil(target.spot)
            footing, cover = here.footing, there.exposure
            height += _HEIGHT_BONUS * max(
                -_MOST_LEVELS, min(here.height - there.height, _MOST_LEVELS)
            )
        if footing == cover == height == keenness == codes.WHOLE:
            return attack.chance
        if state.log.on:
            seen_by = body.seen_by & target.seen_by
            state.log.add(codes.ODDS, seen_by, body.id, target.id, attack.verb, codes.NOBODY)
            state.log.values(attack.chance, footing, cover, height)
            state.log.more_values(keenness, 0, 0, 0)
        chance = scale(scale(scale(scale(attack.chance, footing), cover), height), keenness)
        return min(chance, codes.WHOLE)

    def _block_chance(self, target: Body, defence: Action) -> int:
        state = self._state
        chance = defence.chance
        if state.has_map:
            chance = scale(chance, state.ground.soil(target.spot).footing)
        if target.boost is not None and state.tick <= target.boost_until:
            chance = min(scale(chance, target.boost.boost_block), codes.WHOLE)
        return chance

    def _is_harder(self, body: Body, hp_damage: int, target: Body) -> bool:
        """The hardest blow of the tick earns the kill. Equal blows draw lots."""
        if hp_damage != target.hardest_blow:
            return hp_damage > target.hardest_blow
        state = self._state
        return state.roll(body.id, codes.ROLL_LOT) > state.roll(target.assailant, codes.ROLL_LOT)

    def _kill(self, body: Body) -> None:
        state = self._state
        killer = body.assailant if body.hardest_blow else codes.NOBODY
        if killer != codes.NOBODY:
            victor = state.bodies[killer]  # With checks on, Cython miscompiles `[killer].kills +=`.
            victor.kills += 1
        state.remove(body, killer)

    def _stun(self, body: Body) -> None:
        state = self._state
        until = state.tick + body.stun
        action = body.action()
        if action is not None:
            if action.kind == codes.DEFENSIVE:
                body.ep -= self.cost(body, action)
            state.report_action(codes.CANCEL, body, body.ep, 0, 0)
        elif body.verb <= codes.STUNNED:  # A stun shortens neither another nor a recovery.
            until = max(until, body.due)
        state.release(body)
        state.occupy(body, codes.STUNNED, until)
        state.log.fold(body.id, until)
        state.report(codes.STUN, body, until, 0)
