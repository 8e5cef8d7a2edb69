cimport cython
from vbattle_schemas cimport codes
from vbattle_world.dice cimport bits64
from vbattle_world.grid cimport Grid
from vbattle_world.sight cimport Sight

cdef bits64 _ONE

@cython.final
cdef class Crowd:
    cdef readonly int[::1] occupant, found
    cdef int _plane, _everyone, _nobody
    cdef bits64[::1] _words
    cdef signed char[::1] _bit_of
    cdef void put(self, int seat, int team, int spot) noexcept
    cdef void remove(self, int seat, int team, int spot) noexcept
    @cython.locals(bits=cython.uint)
    cdef int find(self, Sight sight, int spot, int aim, int team, int near, int far) except -1
    cdef bint any_in_sight(self, Sight sight, int spot, int aim, int team, int far) except -1
    cdef int one_in_sight(self, Sight sight, int spot, int aim, int team, int far) except -2
    cdef bits64 _strip(self, int plane, int other_plane, int start) noexcept
    cdef int _lowest(self, unsigned int bits) noexcept
    cdef void _flip(self, int team, int spot) noexcept
