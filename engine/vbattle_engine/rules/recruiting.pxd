cimport cython
from vbattle_engine.body cimport Body
from vbattle_engine.state cimport State
from vbattle_schemas cimport codes
from vbattle_world.setup.profile cimport Profile
from vbattle_world.setup.stage cimport Cause

cdef int _MOST_POINTS

@cython.final
cdef class Treasury:
    cdef readonly Cause cause
    cdef readonly int endowment, income, every, cheapest, points, bought, hand
    cdef readonly list[Body] seats
    cdef readonly list entrances
    cdef int reserves(self) except -1

@cython.final
cdef class Recruiter:
    cdef State _state
    cdef bint _one_layout
    cdef readonly list[Treasury] treasuries
    cdef int[::1] _starts
    cdef deploy(self)
    cdef int next_due(self) except -1
    cdef bint pay(self, Treasury treasury) except -1
    cdef Body recruit(self, Treasury treasury, Profile profile)
    cdef report(self, Treasury treasury)
    cdef int _hand(self, int side) except -1
    @cython.locals(spot=int)
    cdef int _entrance(self, Treasury treasury, Profile profile) except -2
