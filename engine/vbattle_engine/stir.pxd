cimport cython
from vbattle_schemas cimport codes
from vbattle_world.grid cimport Grid

@cython.final
cdef class Stir:
    cdef readonly int[::1] spots
    cdef readonly signed char[::1] moved
    cdef readonly bint everywhere
    cdef Grid _grid
    cdef int _width, _count
    cdef int[::1] _blocks, _marks, _nearby, _teams
    cdef void note(self, int seat, int spot, int now_at) noexcept
    cdef int next_affected(self, int seat) noexcept
    cdef void settle(self) noexcept
