cimport cython
from vbattle_engine.body cimport Body
from vbattle_engine.rules.combat cimport Combat
from vbattle_engine.rules.landscape cimport Landscape
from vbattle_engine.state cimport State
from vbattle_schemas cimport codes
from vbattle_world.exact cimport scale
from vbattle_world.setup.profile cimport Action

cdef int _LONGEST_ACTION

@cython.final
cdef class Actions:
    cdef State _state
    cdef Combat _combat
    cdef Landscape _landscape
    cdef int[::1] _claims
    cdef int declare_intent(self, int seat) except -1
    cdef force_rest(self, int seat)
    cdef inline int declare(self, Body body, int verb, int seat, int spot, int ticks) except -1
    cdef int finish_due(self) except -1
    cdef inline int _start(
        self, State state, Body body, int verb, int seat, int spot, int ticks
    ) except -1
    cdef inline int _judge(self, Body body, Action action) except -1
    @cython.locals(recovers=bint)
    cdef inline int _complete(self, State state, Body body) except -1
    cdef bint _still_reaches(self, Body body, Action action) except -1
    cdef int _duration(self, Body body, Action action) except -1
    cdef _declare_step(self, Body body, int goal)
    cdef _claim(self, Body body, int claim, bint possible)
    cdef _arrive(self, Body body)
    cdef _take_effect(self, Body body, Action action)
    cdef _report_help(self, int kind, Body body, Body target, int first, int second)
