cimport cython
from vbattle_schemas cimport codes
from vbattle_world.hexgrid.ground cimport Soil
from vbattle_world.views.knowledge cimport Knowledge
from vbattle_world.setup.profile cimport Action, Profile

cdef int _LUNGE, _MEMORY

cpdef double pace(Action attack) except -1
cpdef double edge(Soil attacker, Soil target) except -1

@cython.final
cdef class Threats:
    cdef readonly double[::1] rates
    cdef Knowledge _knowledge
    cdef int _team, _count
    cdef double[::1] _own
    cdef int[::1] _touched, _steps
    cdef reckon(self, tuple hideouts)
    cdef bint _is_watched(self, int spot) except -1
    @cython.locals(index=int)
    cdef dict _unseen(self)
    cdef _add(self, Profile profile, int start, double weight)
    cdef _walk(self, Profile profile, int start, double rate)
    cdef inline void _raise(self, int spot, double rate) noexcept
