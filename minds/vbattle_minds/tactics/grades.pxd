cimport cython
from vbattle_minds.tactics.arms cimport Arms
from vbattle_minds.tactics.chart cimport Chart, chart_of
from vbattle_minds.tactics.duty cimport Duty
from vbattle_minds.tactics.kit cimport Kit
from vbattle_minds.tactics.legs cimport Legs, foes_near
from vbattle_minds.tactics.trail cimport Trail
from vbattle_schemas cimport codes
from vbattle_world.dice cimport mix
from vbattle_world.mind cimport Mind
from vbattle_world.views.orders cimport Intent, Task
from vbattle_world.views.outlook cimport Bout
from vbattle_world.views.unit_view cimport UnitView
from vbattle_world.views.view cimport View

cdef int _STANDOFF, _PATIENT_RANGE, _MOST_HALTS

cdef class Novice(Mind):
    cdef bint _spacing, _ground, _cohesion
    cdef int _alert
    cdef Arms _arms
    cdef Legs _legs
    cdef Duty _duty
    cdef Chart _chart
    cpdef begin(self, Bout bout)
    cpdef command(self, UnitView view)
    @cython.locals(spot=int)
    cpdef decide(self, View view)
    cdef Intent _get_clear(self, View view, Kit kit)
    cdef Intent _work(self, View view, Kit kit, Task task)
    cdef bint _can_slip_away(self, View view) except -1
    cdef Intent _manoeuvre(self, View view, Kit kit)
    @cython.locals(spot=int)
    cdef Intent _hunt(self, View view, Kit kit, Trail trail)
    cdef bint _is_ahead(self, View view, Kit kit, Trail trail) except -1
    cdef Intent _cast_about(self, View view)
    @cython.locals(spot=int)
    cdef int _towards_patient(self, View view) except -2
    @cython.locals(best=int, nearest=int)
    cdef Intent _lay_smoke(self, View view, Kit kit)
    cdef bint _is_on_leash(self, View view, int spot) except -1
    cdef Intent _march(self, View view)
    cdef bint _is_safe(self, View view, int spot) except -1
    cdef Intent _step(self, View view, int spot, str reason)
    cdef Intent _act(self, View view)
    cdef Intent _idle(self, View view)
    cdef _explain(self, View view, str reason)

cdef class Soldier(Novice):
    pass

cdef class Veteran(Novice):
    pass
