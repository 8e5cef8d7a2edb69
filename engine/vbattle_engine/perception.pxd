cimport cython
from vbattle_engine.body cimport Body
from vbattle_engine.landscape cimport Landscape
from vbattle_engine.state cimport State
from vbattle_schemas cimport codes
from vbattle_world.knowledge cimport Knowledge

@cython.final
cdef class Perception:
    cdef State _state
    cdef Landscape _landscape
    cdef tuple[Knowledge, ...] _knowledge
    cdef Knowledge _common
    cdef bint _aims_stale
    cdef int[::1] _sides
    cdef clear(self)
    cdef look(self)
    cdef publish(self)
    cdef _publish_on_map(self, Body body, Knowledge knowledge, int sides)
    cdef _look_about(self, Body body)
    cdef bint _sees_an_enemy(self, Body body) except -1
    cdef _review_aims(self)
    cdef int sides_knowing(self, int spot) except -1
    cdef bint _is_stale(self, Knowledge knowledge, int spot) except -1
    cdef _expose(self, Body body)
    cdef _discover(self, int spot)
    cdef bint _team_sees(self, int team, int spot) except -1
