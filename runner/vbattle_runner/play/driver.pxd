cimport cython
from vbattle_runner.play.exchange cimport Exchange
from vbattle_runner.play.lane cimport Lane
from vbattle_runner.play.schedule cimport Fortune, Schedule
from vbattle_engine.battle cimport Battle
from vbattle_schemas cimport codes

cdef Py_ssize_t _WIDTH, _MOST_IDLE, _LONGEST_STRIDE

@cython.final
cdef class Driver:
    cdef readonly list[Lane] lanes
    cdef readonly dict lineups
    cdef public object watcher
    cdef readonly list at_end
    cdef Schedule _schedule
    cdef Fortune _fortune
    cdef Exchange _exchange
    cdef object _build, _keep, _clock
    cdef dict _idle
    cdef double _seconds
    cdef bint _alone
    cdef int _next, _first, _stop, _flying, _half, _stride
    cdef long long _work
    cdef long long[::1] _results
    cdef _play_lanes(self, int first, int stop)
    @cython.locals(lane=Lane)
    cdef _step(self, int index)
    @cython.locals(turns=int)
    cdef bint _take_turns(self, Lane lane, Battle battle) except -1
    @cython.locals(lane=Lane, idle=list)
    cdef Lane _start(self)
    cdef _finish(self, Lane lane)
