cimport cython
from vbattle_rl.match cimport Match
from vbattle_rl.observations.sheet cimport Sheet
from vbattle_schemas cimport codes

@cython.final
cdef class Bulletin:
    cdef readonly object active, alive, refused, shown, rewards, elapsed
    cdef readonly object reward, outcome, terminated, truncated, ticks
    cdef Sheet _sheet
    cdef Py_ssize_t _width
    cdef bint _observe_busy
    cdef unsigned char[::1] is_active, is_refused, _alive, _shown, _terminated, _truncated
    cdef signed char[::1] _outcome
    cdef float[::1] _rewards
    cdef double[::1] _reward
    cdef int[::1] _elapsed, _ticks, _asked_at
    cdef void open(self, Py_ssize_t index) noexcept
    cdef write(self, Py_ssize_t index, Match match)
