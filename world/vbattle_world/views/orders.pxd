cimport cython
from vbattle_schemas cimport codes
from vbattle_world.views.fighter cimport Fighter
from vbattle_world.hexgrid.grid cimport Grid

@cython.final
cdef class Order:
    cdef readonly object verb, target, ticks, to
    cdef readonly tuple cells

cpdef Order as_order(answer)

@cython.final
cdef class Intent:
    cdef readonly int verb, seat, spot, ticks

@cython.final
cdef class Task:
    cdef readonly Grid grid
    cdef readonly int kind, seat, tick, spread
    cdef readonly tuple[int, ...] spots
