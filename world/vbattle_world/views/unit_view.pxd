cimport cython
from vbattle_schemas cimport codes
from vbattle_world.views.fighter cimport Fighter
from vbattle_world.views.knowledge cimport Knowledge
from vbattle_world.views.orders cimport Order, as_order
from vbattle_world.views.outlook cimport Bout, Outlook

@cython.final
cdef class Unit:
    cdef readonly Knowledge knowledge
    cdef readonly int id
    cdef readonly str name
    cdef readonly tuple[Fighter, ...] roster
    cdef readonly tuple[Unit, ...] units
    cdef readonly bint done
    cdef int middle(self) except -2

@cython.final
cdef class UnitView(Outlook):
    cdef readonly Unit unit
    cdef readonly int alert_bits, points, reserves
    cdef readonly list[Order] orders
    cdef set _subordinates
    cdef int read(self, answer) except -1
    cdef int _refusal(self, Order order) except -1
    cdef bint _target_suits(self, Order order) except -1
