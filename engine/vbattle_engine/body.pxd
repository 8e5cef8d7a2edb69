cimport cython
from vbattle_schemas cimport codes
from vbattle_world.views.fighter cimport Fighter
from vbattle_world.views.orders cimport Task
from vbattle_world.setup.profile cimport Action, Profile
from vbattle_world.setup.stage cimport Cause, Stage
from vbattle_world.views.view cimport View

@cython.final
cdef class Camp:
    cdef readonly Cause cause
    cdef readonly int living, deaths, leader_fell_at, held_since, held_before, defeated_by
    cdef readonly long long leader_damage
    cdef readonly bint defeated, forfeits
    cdef clear(self)

@cython.final
cdef class Weights:
    cdef readonly double win, loss, draw, damage_dealt, damage_taken, healing, kill, death, alive
    cdef readonly double ally_death, holding, leader_alive, leader_death, leader_damage
    cdef readonly bint shaped
    cdef double for_score(self, int score) noexcept

cdef class Body(Fighter):
    # What every decision reads comes first, to share a line of the cache.
    cdef readonly View view
    cdef readonly Action deed
    cdef readonly Camp camp
    cdef readonly Weights weights
    cdef readonly int seen_by, exposed_at, goal, outcome, cost
    cdef readonly bint changed, forced, commanded, in_contact, spotted
    cdef readonly bint reserve, struck, task_done, wanted, delayed
    cdef readonly int aimed_at_until, booster, stun, assailant, leg, waypoint, prompt
    cdef readonly tuple[Profile, ...] pool
    cdef readonly Task task
    cdef readonly long long hp_loss, ep_loss, hardest_blow
    cdef readonly long long dealt, known_dealt, taken, healed
    cdef readonly int kills, known_kills, entered_at, fell_at
    cdef readonly double paid
    cdef clear(self)
    cdef double collect_reward(self, int tick) except? -1
