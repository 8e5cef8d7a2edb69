cimport cython
from vbattle_engine.body cimport Body
from vbattle_engine.perception.lag cimport Lag
from vbattle_engine.rules.landscape cimport Landscape
from vbattle_engine.perception.lookout cimport Lookout
from vbattle_engine.state cimport State
from vbattle_schemas cimport codes
from vbattle_world.views.fighter cimport Fighter
from vbattle_world.hexgrid.ground cimport Ground
from vbattle_world.views.knowledge cimport Knowledge

@cython.final
cdef class Perception:
    cdef State _state
    cdef Landscape _landscape
    cdef tuple[Knowledge, ...] _knowledge
    cdef Knowledge _common
    cdef Lag _lag
    cdef Lookout _lookout
    cdef Ground _former_ground
    cdef bint _aims_stale
    cdef int[::1] _sides
    cdef clear(self)
    cdef take_up(self)
    cdef look(self)
    cdef publish(self)
    cdef pass_time(self)
    cdef inline void _publish_to_enemies(self, Body body) noexcept
    cdef inline void _publish_on_map(self, Body body, Fighter fighter, Knowledge knowledge) noexcept
    @cython.locals(contact=bint, changed=bint, spotted=bint, alerted=bint)
    cdef inline void _take_notice(self, Body body) noexcept
    cdef _review_aims(self)
    cdef int sides_knowing(self, int spot) except -1
    cdef bint _is_stale(self, Ground known, int spot) except -1
    cdef Ground _corrected(self, Ground known, int spot)
    cdef _expose(self, Body body)
    cdef _discover(self, int spot)
    cdef bint _team_sees(self, int team, int spot) except -1
