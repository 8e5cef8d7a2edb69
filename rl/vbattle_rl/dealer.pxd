cimport cython
from vbattle_rl.match cimport Match

@cython.final
cdef class Dealer:
    cdef readonly object actions
    cdef readonly list active_agents
    cdef Match _match
    cdef list _names
    cdef dict _blank, _blanks, _zeros
    cdef object _observations, _masks, _is_shown
    cdef unsigned char[::1] _active, _alive, _shown, _refused
    cdef float[::1] _rewards
    cdef int[::1] _elapsed, _ticks
    cdef long long[::1] _actions
    cpdef list open(self, Match match)
    cpdef dict name(self, const long long[::1] actions)
    cdef dict _info(self, Py_ssize_t row, dict idle)
