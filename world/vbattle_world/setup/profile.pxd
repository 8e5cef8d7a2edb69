cimport cython
from vbattle_schemas cimport codes
from vbattle_world.exact cimport scale_up
from vbattle_world.hexgrid.ground cimport Ground, Soil
from vbattle_world.hexgrid.routes cimport Gait

@cython.final
cdef class Action:
    cdef readonly str name
    cdef readonly int verb, kind, aim, ap, cost, near, far, requires, consumes, grants
    cdef readonly int recovery, window_start, window_end
    cdef readonly int chance, hp_damage, ep_damage, stun, passes, stun_passes
    cdef readonly int heal, effect, smoke_ticks, smoke_radius, boost_ticks
    cdef readonly long long boost_hit, boost_block, boost_damage, boost_ap
    cdef readonly tuple cancel_into

@cython.final
cdef class Profile:
    cdef readonly object warrior
    cdef readonly str name
    cdef readonly int index
    cdef readonly tuple[Action, ...] actions
    cdef readonly int hp, ep, recover, price, states
    cdef readonly list state_names
    cdef readonly dict verbs
    cdef readonly Gait gait
    cdef Action way_through(self, Ground ground, int terrain)
    @cython.locals(soil=Soil)
    cdef Gait _gait(self, faction, Ground ground)
