cimport cython
from vbattle_minds.fencer cimport breath, pace
from vbattle_minds.mcts.tree cimport Tree
from vbattle_minds.tabular.table cimport bit
from vbattle_schemas cimport codes
from vbattle_world.dice cimport bits64, mix
from vbattle_world.views.fighter cimport Fighter
from vbattle_world.forecast cimport Forecast, Searcher
from vbattle_world.mind cimport Mind
from vbattle_world.views.view cimport View

cdef int _AS_MODEL, _FIRST_STEP, _FIRST_VERB, _MOST_OPTIONS
cdef bits64 _ROOT
cdef double _LANDED

cdef class Mcts(Searcher):
    cdef readonly int rollouts, horizon
    cdef readonly double exploration
    cdef Mind _model
    cdef Forecast _future
    cdef Tree _tree
    cpdef decide(self, View view)
    @cython.locals(own=View, view=View, key=bits64, in_tree=bint)
    cdef double _roll_out(self, Forecast future, int seat, int first, int now) except? -1
    cdef _carry_out(self, View view, int option)
    cdef _explain(self, View view, int root)

@cython.locals(fits=bint)
cdef bits64 _legal(View view) except 0
cdef bits64 _situation(View view) except? 0
cdef double _prospects(View view) except? -1
cdef double _harm_in_hand(Fighter fighter, int tick) except? -1
