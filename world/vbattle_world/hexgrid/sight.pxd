cimport cython
from vbattle_world.dice cimport bits64
from vbattle_world.hexgrid.grid cimport Grid

cdef int OPAQUE
cdef bits64 _ONE

@cython.final
cdef class Strips:
    cdef readonly int radius, count
    cdef readonly int[::1] offsets, line_spots, line_starts
    cdef readonly bits64[::1] discs

@cython.final
cdef class Sight:
    cdef readonly Grid grid
    cdef readonly Strips strips
    cdef readonly short[::1] heights, obstacles
    cdef readonly bits64[::1] masks
    cdef readonly signed char[::1] known
    cdef Sight copy(self)
    cdef shape(self, int spot, int height, bint opaque)
    cdef forget_around(self, int spot)
    cdef int look(self, int spot) noexcept
    cdef bint sees(self, int one, int other, int limit) noexcept
    @cython.locals(mask=bits64)
    cdef void _survey(self, int spot) noexcept
    cdef bint _is_clear(self, int spot, int line, int eye) noexcept
