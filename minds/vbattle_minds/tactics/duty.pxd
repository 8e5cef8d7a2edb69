cimport cython
from vbattle_minds.tactics.chart cimport Chart
from vbattle_schemas cimport codes
from vbattle_world.dice cimport mix
from vbattle_world.views.orders cimport Task
from vbattle_world.views.view cimport View

cdef int _GARRISON, _VANGUARD

@cython.locals(spot=int, best=int)
cdef int _berth(View view) except -2

@cython.final
cdef class Duty:
    cdef readonly int anchor, spread, leash
    cdef readonly bint hurries, hides, precious
    cdef readonly str reason
    cdef read(self, View view, Chart chart)
    cdef inline void _clear(self) noexcept
    cdef _post(self, int anchor, int spread, int leash, str reason)
    @cython.locals(last=int)
    cdef bint _read_task(self, View view, Task task) except -1
    cdef _stand_by(self, View view, Task task, int last)
    cdef _read_objective(self, View view, Chart chart)
    cdef _read_escort(self, View view)
