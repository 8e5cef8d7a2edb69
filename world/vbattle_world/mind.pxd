from vbattle_world.views.orders cimport Order
from vbattle_world.views.outlook cimport Bout, Outlook
from vbattle_world.views.unit_view cimport UnitView
from vbattle_world.views.view cimport View

cdef class Mind:
    cdef public object memory
    cpdef begin(self, Bout bout)
    cpdef decide(self, View view)
    cpdef command(self, UnitView view)
    cpdef end(self, Bout bout)
