from vbattle_world.orders cimport Order
from vbattle_world.outlook cimport Bout, Outlook
from vbattle_world.unit_view cimport UnitView
from vbattle_world.view cimport View

cdef class Mind:
    cdef public object memory
    cpdef begin(self, Bout bout)
    cpdef decide(self, View view)
    cpdef command(self, UnitView view)
    cpdef end(self, Bout bout)
