"""A warrior as it truly is, and the camp that it belongs to."""

from vbattle_schemas import codes
from vbattle_schemas.files.army import Reward
from vbattle_world.setup.stage import Cause, Stage
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.orders import Task
from vbattle_world.views.view import View


class Camp:
    """The fortunes of one side."""

    def __init__(self, cause: Cause) -> None:
        self.cause = cause
        self.clear()

    def clear(self) -> None:
        self.living = self.deaths = self.leader_damage = 0
        self.leader_fell_at = codes.NEVER
        self.held_since = codes.NOBODY
        self.held_before = 0  # Ticks of holding, up to the last break.
        self.defeated = False
        self.defeated_by = codes.BY_DEATH
        self.forfeits = False


class Weights:
    """A warrior's Reward, at C speed."""

    def __init__(self, reward: Reward) -> None:
        self.win, self.loss, self.draw = reward.win, reward.loss, reward.draw
        self.damage_dealt, self.damage_taken = reward.damage_dealt, reward.damage_taken
        self.healing, self.kill, self.death = reward.healing, reward.kill, reward.death
        self.alive, self.ally_death, self.holding = reward.alive, reward.ally_death, reward.holding
        self.leader_alive, self.leader_death = reward.leader_alive, reward.leader_death
        self.leader_damage = reward.leader_damage
        self.shaped = any(reward.model_dump(exclude={"win", "loss", "draw"}).values())

    def for_score(self, score: int) -> float:
        return self.win if score > 0 else self.loss if score < 0 else self.draw


class Body(Fighter):
    def __init__(self, stage: Stage, camp: Camp, view: View, weights: Weights) -> None:
        seat = stage.setup.seats[view.id]
        self.camp = camp
        self.view = view
        self.weights = weights
        self.pool = tuple([camp.cause.profiles[index] for index in seat.profiles])
        self.reserve = seat.reserve
        self.commanded = False
        self.delayed = stage.setup.delay > 0
        self.deed = self.pool[0].actions[codes.WAIT]  # The action that it last declared.
        self.changed = False  # Since knowledge was last brought up to date.
        Fighter.__init__(self, stage, view.id)

    def clear(self) -> None:
        Fighter.clear(self)
        self.seen_by = 0
        self.goal = codes.NOBODY  # Where `go` is taking it.
        self.forced = False  # Its rest was not its choice.
        self.prompt = codes.NEVER  # When it is to be asked, during a recovery.
        self.booster = codes.NOBODY  # Who gave it its modifier.
        self.exposed_at = codes.NOBODY  # When `seen_by` last changed.
        self.aimed_at_until = 0
        self.in_contact = False
        self.spotted = False  # It has just come into contact, and has yet to tell its commander.

        # Settled on the tick that its action is due, from the state at the start of that tick.
        self.outcome = codes.DONE
        self.cost = 0

        # What has struck it on this tick.
        self.struck = False
        self.hp_loss = self.ep_loss = self.stun = self.hardest_blow = 0
        self.assailant = codes.NOBODY

        self.task: Task | None = None
        self.leg = 0  # The waypoint of its task that it is making for.
        self.waypoint = codes.NOBODY
        self.task_done = False
        self.wanted = False  # Some task is about it.
        self.view.waypoint, self.view.task_done = codes.NOBODY, False

        self.dealt = self.taken = self.healed = self.kills = self.entered_at = 0
        self.known_dealt = self.known_kills = 0  # Under a delay, all that rewards may tell of.
        self.fell_at = codes.NEVER
        self.paid = 0.0

    def collect_reward(self, tick: int) -> float:
        """What it has earned since this was last called, the result of the battle aside."""
        weights = self.weights
        if not weights.shaped:
            return 0.0
        camp = self.camp
        fallen = 0 if self.fell_at == codes.NEVER else 1
        held = camp.held_before + (tick - camp.held_since if camp.held_since >= 0 else 0)
        total = (
            weights.damage_dealt * (self.known_dealt if self.delayed else self.dealt)
            + weights.damage_taken * self.taken
            + weights.healing * self.healed
            + weights.kill * (self.known_kills if self.delayed else self.kills)
            + weights.death * fallen
            + weights.alive * (min(tick, self.fell_at) - self.entered_at)
            + weights.ally_death * (camp.deaths - fallen)
            + weights.holding * held
        )
        if camp.cause.leader != codes.NOBODY:
            total += weights.leader_alive * min(tick, camp.leader_fell_at)
            total += weights.leader_damage * camp.leader_damage
            total += weights.leader_death * (0 if camp.leader_fell_at == codes.NEVER else 1)
        earned = total - self.paid
        self.paid = total
        return earned
