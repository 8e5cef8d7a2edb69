cimport cython
from vbattle_world.grid cimport Grid

cdef int OPAQUE

@cython.final
cdef class Strips:
    cdef readonly int radius, per_row, count
    cdef readonly int[::1] offsets, line_spots, line_starts
    cdef readonly unsigned int[::1] discs
    cdef int position(self, int dq, int dr) noexcept

@cython.final
cdef class Sight:
    cdef readonly Grid grid
    cdef readonly Strips strips
    cdef readonly short[::1] heights, obstacles
    cdef readonly unsigned int[::1] masks
    cdef readonly signed char[::1] known
    cdef Sight copy(self)
    cdef shape(self, int spot, int height, bint opaque)
    cdef forget_around(self, int spot)
    cdef int look(self, int spot) except -1
    cdef bint sees(self, int one, int other, int limit) except -1
    @cython.locals(mask=cython.uint)
    cdef _survey(self, int spot)
    cdef bint _is_clear(self, int spot, int line, int eye) except -1
