cimport cython
from vbattle_schemas cimport codes
from vbattle_world.dice cimport bits64
from vbattle_world.grid cimport Grid
from vbattle_world.sight cimport Sight

cdef bits64 _ONE

@cython.final
cdef class Crowd:
    cdef readonly int[::1] occupant, found
    cdef int _plane, _everyone
    cdef bits64[::1] _words
    cdef signed char[::1] _bit_of
    cdef put(self, int seat, int team, int spot)
    cdef remove(self, int team, int spot)
    @cython.locals(bits=cython.uint, rest=cython.uint)
    cdef int find(self, Sight sight, int spot, int aim, int team, int near, int far) except -1
    cdef bint any_in_sight(self, Sight sight, int spot, int aim, int team, int far) except -1
    cdef bits64 _strip(self, int aim, int team, int start) except? 1
    @cython.locals(plane=int)
    cdef _flip(self, int team, int spot)
