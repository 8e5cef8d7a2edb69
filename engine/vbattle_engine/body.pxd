cimport cython
from vbattle_schemas cimport codes
from vbattle_world.crowd cimport Crowd
from vbattle_world.fighter cimport Fighter
from vbattle_world.orders cimport Task
from vbattle_world.profile cimport Action, Profile
from vbattle_world.sight cimport Sight
from vbattle_world.stage cimport Cause, Stage
from vbattle_world.view cimport View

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
    cdef readonly Camp camp
    cdef readonly View view
    cdef readonly Action deed
    cdef readonly int witness, aimed_at_until
    cdef readonly Weights weights
    cdef readonly tuple[Profile, ...] pool
    cdef readonly Task task
    cdef readonly bint reserve, changed, forced, in_contact, spotted, commanded, struck, task_done
    cdef readonly bint wanted
    cdef readonly int seen_by, goal, booster, foes_in_sight, outcome, cost, stun, assailant, leg
    cdef readonly int waypoint, exposed_at
    cdef int[::1] _watched
    cdef readonly long long hp_loss, ep_loss, hardest_blow
    cdef readonly long long dealt, taken, healed
    cdef readonly int kills, entered_at, fell_at
    cdef readonly double paid
    cdef clear(self)
    @cython.locals(place=int)
    cdef bint keep_watch(self, Crowd crowd, Sight sight) except -1
    cdef int _place_watched(self, int seat, int likely) noexcept
    cdef double collect_reward(self, int tick) except? -1
