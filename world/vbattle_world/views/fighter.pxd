from vbattle_schemas cimport codes
from vbattle_world.setup.profile cimport Action, Profile
from vbattle_world.setup.stage cimport Stage

cdef class Fighter:
    cdef readonly int id, side, team, hp, ep, flags, spot, verb, aim_seat, aim_spot, since, due
    cdef readonly int last_verb, boost_until, lost_at, unit
    cdef readonly bint known, seen, leader
    cdef readonly Profile profile
    cdef readonly Action boost
    cdef readonly str name
    cdef readonly Stage stage
    cdef clear(self)
    cdef void copy_from(self, Fighter other) noexcept
    cdef void _equip_like(self, Fighter other) noexcept
    cdef Action action(self)
    cdef bint can_cancel(self, str verb, int tick) except -1
    cdef Action boost_at(self, int tick)
