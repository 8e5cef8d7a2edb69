cimport cython
from vbattle_engine.body cimport Body
from vbattle_engine.rules.command cimport Command
from vbattle_engine.state cimport State
from vbattle_schemas cimport codes
from vbattle_world.views.fighter cimport Fighter
from vbattle_world.views.knowledge cimport Knowledge

cdef class Glimpse(Fighter):
    cdef int tick, seen_by, aim_seen_by, kills
    cdef long long dealt
    cdef take(self, State state, Body body, int tick)

@cython.final
cdef class Patchwork:
    cdef Knowledge knowledge
    cdef int _team, _sides
    cdef int[::1] _dates
    cdef set _unplaced
    cdef clear(self)
    cdef show_friend(self, Body body)
    cdef show_enemy(self, Glimpse glimpse)
    @cython.locals(seat=int)
    cdef place_enemies(self)

@cython.final
cdef class Lag:
    cdef State _state
    cdef Command _command
    cdef tuple[Patchwork, ...] _patchworks
    cdef object _glimpses, _alarms
    cdef list _spares
    cdef clear(self)
    @cython.locals(glimpse=Glimpse)
    cdef record(self, int tick)
    @cython.locals(glimpse=Glimpse)
    cdef catch_up(self)
    cdef pay_up(self)
    cdef bint goes_unfelt(self, Body body) except -1
    cdef set_alarm(self, Body body, int alert, bint wakes)
    cdef int next_alarm(self) except -1
    @cython.locals(seat=int, alert=int, wakes=bint)
    cdef ring(self)
