cimport cython
from vbattle_rl.bulletin cimport Bulletin
from vbattle_rl.match cimport Match
from vbattle_rl.observations.sheet cimport Sheet
from vbattle_runner.play.exchange cimport Exchange
from vbattle_runner.play.schedule cimport Fortune, Schedule
from vbattle_schemas cimport codes
from vbattle_world.dice cimport Dice

@cython.final
cdef class Stepper:
    cdef readonly list[Match] matches
    cdef readonly long long episodes, decisions
    cdef public long long keep_every
    cdef public object keep
    cdef Sheet _sheet
    cdef Bulletin _bulletin
    cdef Schedule _schedule
    cdef Fortune _fortune
    cdef Exchange _exchange
    cdef object _controlled, _build
    cdef Py_ssize_t _count, _width
    cdef int _maps, _next, _meetings, _last_dice
    cdef dict _idle
    cdef list _unsettled
    cpdef restart(self, const unsigned char[::1] chosen)
    cpdef step(self, const long long[::1] actions)
    cpdef sample(self, long long[::1] actions, Dice dice)
    cpdef describe(self, float[::1] out, Py_ssize_t size)
    @cython.locals(match=Match, idle=list)
    cdef _start(self, Py_ssize_t index)
    cdef inline _answer(self, Py_ssize_t index, const long long[::1] actions)
    cdef _advance(self, Py_ssize_t index)
    cdef _settle(self)
