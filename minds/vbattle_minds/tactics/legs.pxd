cimport cython
from vbattle_minds.tactics.chart cimport Chart
from vbattle_minds.tactics.trail cimport Trail
from vbattle_schemas cimport codes
from vbattle_world.hexgrid.crowd cimport lowest_bit
from vbattle_world.dice cimport Dice, mix
from vbattle_world.views.fighter cimport Fighter
from vbattle_world.views.knowledge cimport Knowledge
from vbattle_world.views.view cimport View

cpdef int foes_near(View view, int spot, int far) noexcept
cpdef int nearest_foe(Knowledge knowledge, int team, int spot) except -1
cpdef int along(Knowledge knowledge, Fighter walker, int start, int goal, int steps, Dice dice) except -2

@cython.final
cdef class Legs:
    cdef bint _spacing, _ground
    cdef int _best
    cdef double _score
    @cython.locals(choosy=bint)
    cdef int follow(self, View view, Chart chart, Trail trail) noexcept
    cdef int close_in(self, View view, Chart chart, int reach) except -2
    cdef int give_ground(self, View view, Chart chart, int room) except -2
    cdef int towards(self, View view, Chart chart, int goal) except -2
    cdef int improve(self, View view, Chart chart, int anchor, int spread) except -2
    cdef int anywhere(self, View view, Chart chart) except -2
    cdef int _pressure(self, Knowledge knowledge, int spot, int count, int room) except -1
    cdef double _footing(self, View view, Chart chart, int spot) except? -1
    cdef inline bint _is_free(self, Chart chart, int spot) noexcept
    cdef inline bint _can_step(self, View view, Chart chart, int spot) noexcept
    cdef void _begin(self, double least) noexcept
    cdef void _offer(self, View view, int spot, double score) noexcept
