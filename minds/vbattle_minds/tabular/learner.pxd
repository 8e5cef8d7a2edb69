cimport cython
from vbattle_minds.footwork cimport destination, step_away
from vbattle_minds.tabular.table cimport Table, bit
from vbattle_schemas cimport codes
from vbattle_world.dice cimport Dice, bits64
from vbattle_world.views.fighter cimport Fighter
from vbattle_world.mind cimport Mind
from vbattle_world.views.outlook cimport Bout
from vbattle_world.setup.profile cimport Action, Profile
from vbattle_world.views.view cimport View

cdef int _APPROACH, _RETREAT, _ADVANCE

cpdef int encode(View view, Fighter foe) noexcept
cdef int _quarter(int amount, int most) noexcept

@cython.final
cdef class Repertoire:
    cdef readonly Table table
    cdef readonly object warrior
    cdef readonly list choices
    cdef readonly int usual
    cdef readonly int[::1] verbs
    cdef readonly bits64 always
    cdef inline bits64 legal(self, View view, Fighter foe) except 0
    @cython.locals(possible=bint)
    cdef bits64 _legal_now(self, View view, Fighter foe) except 0

cdef class Learner(Mind):
    cdef readonly double alpha, alpha_halves, gamma
    cdef readonly bint frozen
    cdef readonly long long updates
    cdef readonly bint keeps_policy
    cdef object _allowed, _encoding, _reward, _trained_for
    cdef dict[str, Table] _tables
    cdef dict _repertoires
    cdef Repertoire _last
    cpdef int pick(self, Table table, int row, bits64 legal, Dice dice, int trial) except -1
    cdef void improve(self, Table table, int row, bits64 legal) noexcept
    cpdef learn(self, Table table, int row, bits64 legal, int choice, double target)
    cpdef decide(self, View view)
    @cython.locals(view=View)
    cpdef end(self, Bout bout)
    cdef inline Repertoire _repertoire(self, View view)
    @cython.locals(repertoire=Repertoire)
    cdef Repertoire _find_repertoire(self, Profile profile, bint has_map)
    cdef inline int _row(self, View view, Fighter foe, Table table, bits64 legal) except -2
    @cython.locals(row=int)
    cdef int _row_by_encoding(self, View view, Table table, bits64 legal) except -2
    @cython.locals(reward=double)
    cdef inline int _learn_from(self, View view, Table table, double future) except -1
    cdef inline _carry_out(self, View view, Fighter foe, int verb)
    cdef _explain(self, View view, Table table, int row, bits64 legal)
