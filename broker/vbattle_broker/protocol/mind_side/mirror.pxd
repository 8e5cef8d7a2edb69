cimport cython
from vbattle_schemas cimport codes
from vbattle_world.views.fighter cimport Fighter
from vbattle_world.views.knowledge cimport Knowledge
from vbattle_world.views.orders cimport Task
from vbattle_world.views.outlook cimport Bout, Outlook
from vbattle_world.views.unit_view cimport Unit, UnitView
from vbattle_world.views.view cimport View

@cython.final
cdef class Mirror:
    cdef Knowledge _knowledge
    cdef readonly tuple[Bout, ...] bouts
    cdef readonly dict outlooks
    cdef list _terrains
    cdef dict _tasks
    cpdef open(self, dict start)
    @cython.locals(outlook=Outlook)
    cpdef update(self, dict news)
    cdef Fighter _fighter(self, int seat)
    cdef int _spot(self, cell) except -2
    cdef _assign(self, Fighter fighter, dict told)
    @cython.locals(view=View)
    cdef _prepare(self, Outlook outlook, dict request, int held_since)
    @cython.locals(unit=Unit)
    cdef _prepare_unit(self, UnitView view, dict request)
    @cython.locals(task=Task)
    cdef Task _task(self, dict told)
