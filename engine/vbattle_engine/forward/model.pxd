cimport cython
from vbattle_engine.battle cimport Battle
from vbattle_engine.forward.luck cimport Luck
from vbattle_engine.forward.supposing cimport copy_accounts, suppose
from vbattle_schemas cimport codes
from vbattle_world.dice cimport bits64, mix
from vbattle_world.forecast cimport Forecast
from vbattle_world.views.outlook cimport Outlook
from vbattle_world.views.view cimport View

@cython.final
cdef class Spares:
    cdef readonly object setup
    cdef readonly int side
    cdef readonly list battles
    cdef object _imagined
    cdef Battle lend(self)

cdef Spares _spares_for(Outlook view)

cdef class ForwardModel(Forecast):
    cdef Spares _spares
    cdef readonly Battle _battle
    cdef Luck _luck
    cdef int _cursor
    cpdef bint advance(self) except -1
    @cython.locals(twin=ForwardModel)
    cpdef ForwardModel clone(self, seed=*)
    cdef restart(self, Outlook view, bits64 seed)
    cdef View next_request(self)
    cdef int take(self, View view, answer) except -1
    cdef double luck(self, int team) except? -1
    cdef _begin(self, Outlook view, seed)
    cdef _suppose(self, Outlook view, bits64 seed)
    cdef _copy(self, ForwardModel model, bits64 dice)
    cdef _borrow(self, Spares spares)
    cdef _give_back(self)
