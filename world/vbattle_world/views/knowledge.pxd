cimport cython
from vbattle_schemas cimport codes
from vbattle_world.hexgrid.crowd cimport Crowd
from vbattle_world.dice cimport bits64, mix
from vbattle_world.views.fighter cimport Fighter
from vbattle_world.hexgrid.grid cimport Grid
from vbattle_world.hexgrid.ground cimport Ground
from vbattle_world.setup.profile cimport Action
from vbattle_world.setup.stage cimport Stage

@cython.final
cdef class Knowledge:
    cdef readonly Stage stage
    cdef readonly int tick
    cdef readonly tuple[Fighter, ...] fighters
    cdef readonly Ground ground
    cdef readonly bint has_map
    cdef readonly Grid grid
    cdef readonly Crowd crowd
    cdef readonly int[::1] found
    cdef clear(self)
    cdef lift(self, Fighter fighter)
    cdef place(self, Fighter fighter)
    cdef int distance(self, Fighter one, Fighter other) noexcept
    cdef int targets(self, Fighter me, Action action) except -1
    cdef bint can(self, Fighter me, Action action) except -1
    cdef int refusal(self, Fighter me, int verb, int seat, int spot) except -1
    cdef int natural_target(self, Fighter me, Action action, bits64 lot) except -2
    cdef Fighter nearest_enemy(self, Fighter me, bits64 lot)
    cdef bint can_enter(self, Fighter me, int spot) noexcept
    cdef int route_cost(self, Fighter me, int start, int goal) except -1
    @cython.locals(cost=cython.longlong, least=cython.longlong)
    cdef int next_step(self, Fighter me, int start, int goal, bits64 lot) except -2
    cdef int _cells(self, Fighter me, Action action) except -1
    cdef bint _suits(self, Fighter me, Action action, int spot) except -1
    cdef bint _reaches(self, Fighter me, Action action, int spot) except -1
