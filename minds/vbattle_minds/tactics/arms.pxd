cimport cython
from vbattle_minds.tactics.chart cimport Chart
from vbattle_minds.tactics.kit cimport Kit, expected_damage, stopping_power
from vbattle_minds.tactics.legs cimport foes_near
from vbattle_schemas cimport codes
from vbattle_world.dice cimport bits64, mix
from vbattle_world.views.fighter cimport Fighter
from vbattle_world.setup.profile cimport Action
from vbattle_world.views.view cimport View

cdef int _MOST_WEIGHED
cdef double _WANTED

@cython.final
cdef class Arms:
    cdef readonly Action action
    cdef readonly int seat
    cdef bint _focus, _foresight
    cdef double _caution, _rate
    cdef catch_up(self, Chart chart)
    cdef bint choose(self, View view, Chart chart, Kit kit) except -1
    cdef inline int _find_foes(self, View view, Kit kit) except -1
    cdef _weigh_guard(self, View view, Chart chart, Kit kit)
    cdef _weigh_preparations(self, Fighter me, Kit kit)
    @cython.locals(pick=int)
    cdef _weigh_attacks(self, View view, Chart chart, Kit kit, int count)
    cdef double _gain(self, View view, Chart chart, Action attack, Fighter foe) except -1
    cdef double _opening(self, View view, Action attack, Fighter foe) except -1
    cdef double _surprise(self, View view, Chart chart, Action attack, Fighter foe) except -1
    @cython.locals(friend=Fighter)
    cdef _weigh_aid(self, View view, Chart chart, Kit kit, Action aid)
    cdef bint _fights(self, Fighter friend, Fighter me) except -1
    cdef double _worth(self, Chart chart, Fighter fighter) except -1
    cdef bint _is_wanted(self, View view, Chart chart, Fighter other) except -1
    cdef void _offer(self, Action action, int seat, double rate) noexcept
    cdef str reason(self, View view)
