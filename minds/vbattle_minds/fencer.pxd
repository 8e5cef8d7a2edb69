from vbattle_minds.footwork cimport destination, step_away
from vbattle_schemas cimport codes
from vbattle_world.views.fighter cimport Fighter
from vbattle_world.mind cimport Mind
from vbattle_world.setup.profile cimport Action, Profile
from vbattle_world.views.view cimport View

cpdef double pace(Profile profile) except -1
cpdef double breath(Profile profile) except -1
cdef double _chance(Action action) except -1
cdef double _stops(Action defence) except -1
cdef int _quickest_attack(Profile profile) except -1
cdef int _cheapest_attack(Profile profile) except -1
cdef bint _is_resting(Fighter fighter) except -1

cdef class Fencer(Mind):
    cdef readonly double caution, finish, daze, sap, thrift, patience, breather
    cdef readonly double reserve, shelter
    cdef double _my_pace, _foe_pace
    cpdef decide(self, View view)
    cdef bint _wants_rest(self, Fighter me, Fighter foe) except -1
    cdef double _rate(self, View view, Action action, Fighter foe, Action threat, double danger) except? -1
    cdef double _gain(self, Action attack, Fighter foe, int warning) except? -1
    cdef double _worth_of_defending(self, Fighter defender, double its_pace, double harm) except -1
    cdef double _misc_rate(self, View view, Action action, Fighter foe, double ticks) except? -1
    cdef double _harm(self, Action attack, Fighter victim, double its_pace) except? -1
    cdef double _ticks(self, Fighter me, Action action) except? -1
