from vbattle_minds.tabular.table cimport Table, bit
from vbattle_minds.tabular.learner cimport Learner
from vbattle_world.dice cimport Dice, bits64
from vbattle_world.views.outlook cimport Bout

cdef class QLearner(Learner):
    cdef readonly double epsilon
    cpdef int pick(self, Table table, int row, bits64 legal, Dice dice, int trial) except -1

cdef class Phc(QLearner):
    cdef readonly double delta, delta_halves
    cpdef int pick(self, Table table, int row, bits64 legal, Dice dice, int trial) except -1
    cdef void improve(self, Table table, int row, bits64 legal) noexcept
    cdef double step(self) except? -1

cdef class Wolf(Phc):
    cdef readonly double losing
    cdef void improve(self, Table table, int row, bits64 legal) noexcept

cdef class Tersq(Learner):
    cdef readonly int tentative, adjustment
    cdef double[::1] _quotas, _scores, _tries
    cdef long long _turn
    cdef bint _quotas_given
    cpdef begin(self, Bout bout)
    cpdef int pick(self, Table table, int row, bits64 legal, Dice dice, int trial) except -1
    cpdef end(self, Bout bout)
    cdef double _mean_score(self, int quota) except? -1
    cdef int _best_quota(self) except -1
    cdef int _draw_quota(self, Dice dice) except -1
