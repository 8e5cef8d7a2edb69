cimport cython
from vbattle_engine.body cimport Body
from vbattle_engine.rules.command cimport Command
from vbattle_engine.state cimport Muster, State
from vbattle_schemas cimport codes
from vbattle_world.views.orders cimport Order
from vbattle_world.views.unit_view cimport UnitView
from vbattle_world.views.view cimport View

@cython.final
cdef class Backlog:
    cdef readonly bint active
    cdef readonly int[::1] asked_at, verdicts
    cdef int[::1] _reactions
    cdef bint _windows, _always
    cdef State _state
    cdef Muster _asked
    cdef Command _command
    cdef list _orders
    cdef int clear(self) except -1
    cdef take_after(self, Backlog other)
    cdef int take(self, View view, answer) except -1
    cdef int take_command(self, UnitView view, answer) except -1
    cdef int settle(self, int actor, int verdict) except? -3
    cdef postpone(self, Body body, int ticks)
    cdef bint is_prompted(self, Body body) noexcept
    cdef int next_prompt(self) noexcept
    cdef int next_arrival(self) noexcept
    @cython.locals(actor=int)
    cdef review(self)
    cdef inline int _arrival(self, int actor) noexcept
    cdef inline bint _is_late(self, int actor) noexcept
    cdef int _settle_order(self, Body body, Order order) except? -3
    cdef int _read_command(self, UnitView view) except -1
