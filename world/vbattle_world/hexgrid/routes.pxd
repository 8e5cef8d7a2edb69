cimport cython
from vbattle_schemas cimport codes
from vbattle_world.hexgrid.grid cimport Grid

@cython.final
cdef class Gait:
    cdef readonly int index
    cdef readonly int[::1] ticks, costs

@cython.final
cdef class Field:
    cdef readonly int settled
    cdef readonly int[::1] costs

@cython.final
cdef class Routes:
    cdef readonly Grid grid
    cdef list[Field] _fields
    cdef object _goals
    cdef int _queued
    cdef readonly int[::1] entry_costs
    cdef long long[::1] _heap
    cdef Field field(self, int goal, int start)
    cdef Field _spread(self, int goal, int start)
    cdef _push(self, long long cost, int spot)
    cdef long long _pop(self) except *
