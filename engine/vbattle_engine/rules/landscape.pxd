cimport cython
from vbattle_engine.state cimport State
from vbattle_schemas cimport codes
from vbattle_world.setup.profile cimport Action

@cython.final
cdef class Landscape:
    cdef State _state
    cdef readonly list altered
    cdef list _periods
    cdef object _script
    cdef readonly dict smoke
    cdef readonly int next_due
    cdef clear(self)
    cdef take_up(self, dict smoke)
    cdef clear_way(self, Action action, int spot)
    cdef lay_smoke(self, Action action, int spot)
    @cython.locals(spot=int)
    cdef play(self)
    cdef report(self, int spot, int seen_by)
    cdef _change(self, int spot, int terrain, bint smoky)
    @cython.locals(period=int)
    cdef _schedule(self)
