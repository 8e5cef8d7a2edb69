from vbattle_minds.footwork cimport destination, step_away
from vbattle_schemas cimport codes
from vbattle_world.fighter cimport Fighter
from vbattle_world.mind cimport Mind
from vbattle_world.profile cimport Action, Profile
from vbattle_world.view cimport View

cpdef double pace(Profile profile) except -1
cpdef double breath(Profile profile) except -1

cdef class Fencer(Mind):
    cdef readonly double caution, finish, daze, sap, thrift, patience, breather
    cpdef decide(self, View view)
    cdef double _rate(self, View view, Action action, Fighter foe, Action threat) except? -1
    cdef double _misc_rate(self, View view, Action action, Fighter foe, double ticks) except? -1
    cdef double _harm(self, Action attack, Fighter victim) except? -1
    cdef double _ticks(self, Fighter me, Action action) except? -1
