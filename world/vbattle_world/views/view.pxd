cimport cython
from vbattle_schemas cimport codes
from vbattle_world.views.fighter cimport Fighter
from vbattle_world.views.orders cimport Intent, Order, as_order
from vbattle_world.views.outlook cimport Bout, Outlook
from vbattle_world.setup.profile cimport Action

cdef int _LONGEST_WAIT

@cython.final
cdef class View(Outlook):
    cdef readonly Fighter me, rival
    cdef readonly int waypoint
    cdef readonly bint task_done
    cdef readonly Intent intent
    cdef Fighter nearest_enemy(self)
    cdef Intent choose(self, int verb, int seat, int spot)
    cdef Intent choose_wait(self, int ticks)
    cdef int read(self, answer) except -1
    cdef int _translate(self, answer) except -1
    cdef int _count_targets(self, Action action) except -1
