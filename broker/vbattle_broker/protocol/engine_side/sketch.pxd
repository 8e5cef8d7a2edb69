cimport cython
from vbattle_schemas cimport codes
from vbattle_world.views.fighter cimport Fighter
from vbattle_world.views.knowledge cimport Knowledge
from vbattle_world.views.orders cimport Task
from vbattle_world.views.outlook cimport Outlook
from vbattle_world.setup.profile cimport Action
from vbattle_world.views.unit_view cimport UnitView
from vbattle_world.views.view cimport View

cdef Py_ssize_t _WIDTH

@cython.final
cdef class Sketch:
    cdef Knowledge _knowledge
    cdef int[::1] _told
    cdef list _boosts
    cdef tuple _ground
    cdef readonly dict fighters, terrain
    cpdef list changed_fighters(self)
    cpdef list changed_terrain(self)
    cdef bint _has_changed(self, Fighter fighter) except -1
    cdef int _tell(self, Py_ssize_t at, int value) except -1

cdef dict _describe(Fighter fighter)
cdef dict _describe_boost(Fighter fighter, Action boost)
cpdef dict describe_request(Outlook outlook, bint with_legal)
@cython.locals(view=View, unit_view=UnitView)
cpdef int refusal_of(Outlook outlook, answer) except -1
cdef dict _describe_task(Task task)
cdef _add_warrior(dict request, View view, bint with_legal)
cdef _add_unit(dict request, UnitView view, bint with_legal)
