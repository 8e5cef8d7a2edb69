cimport cython
from vbattle_schemas cimport codes
from vbattle_world.hexgrid.grid cimport Grid
from vbattle_world.hexgrid.ground cimport Ground
from vbattle_world.setup.profile cimport Profile

@cython.final
cdef class Cause:
    cdef readonly str faction
    cdef readonly int side, team, leader, goal, home
    cdef readonly tuple[Profile, ...] profiles, shop
    cdef readonly int teammates, objective, ticks, count
    cdef readonly tuple[int, ...] place

@cython.final
cdef class Stage:
    cdef object __weakref__
    cdef readonly object setup
    cdef readonly bint has_map
    cdef readonly Ground ground
    cdef readonly Grid grid
    cdef readonly tuple[Cause, ...] causes
    cdef readonly tuple members
    cdef readonly int sight, radius, teams, most_found
    cpdef tuple place(self, name)
    @cython.locals(spot=int, count=cython.longlong, sum_q=cython.longlong, sum_r=cython.longlong)
    cpdef int middle(self, tuple spots) except? -2

cpdef Stage stage_of(setup)
