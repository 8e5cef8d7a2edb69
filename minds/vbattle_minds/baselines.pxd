from vbattle_schemas cimport codes
from vbattle_world.mind cimport Mind
from vbattle_world.setup.profile cimport Profile
from vbattle_world.views.unit_view cimport UnitView
from vbattle_world.views.view cimport View

cdef class RandomMind(Mind):
    cdef dict _by_name
    cdef Profile _profile
    cdef double[::1] _weights, _running
    cpdef decide(self, View view)
    cpdef command(self, UnitView view)
    cdef _weigh(self, Profile profile)

cdef class Script(Mind):
    cdef list _orders
    cpdef decide(self, View view)
