cimport cython
from vbattle_schemas cimport codes
from vbattle_world.views.fighter cimport Fighter
from vbattle_world.views.knowledge cimport Knowledge
from vbattle_world.views.outlook cimport Outlook
from vbattle_world.setup.profile cimport Action
from vbattle_world.survey.regions cimport Partition, partition_of
from vbattle_world.hexgrid.routes cimport Routes
from vbattle_world.survey.threats cimport Threats, edge, pace

@cython.final
cdef class Survey:
    cdef Outlook _view
    cdef Knowledge _knowledge
    cdef Fighter _walker
    cdef Threats _threats
    cdef tuple _hideouts, _reckoned
    @cython.locals(by_terrain=int[::1], ticks=int[::1])
    cdef int[::1] _step_ticks(self, avoid)
    @cython.locals(tolls=int[::1], share=double)
    cdef int[::1] _tolls(self, int[::1] ticks, double[::1] rates, double caution)
    @cython.locals(straightest=int)
    cdef list _cheapest(self, int spot, int goal, int[::1] tolls)
    cdef double[::1] _rates(self, threats)
    cdef dict _within(self, int start, int steps)
    @cython.locals(shooter=Fighter, best=Action)
    cdef Action _longest_attack(self, list shooters)
    cdef list _company(self)
    cdef list _spots(self, where)
    cdef Partition _partition(self)
    cdef Threats _reckon(self)
    cdef bint _can_stand(self, int spot) except -1
    cdef tuple _cell(self, int spot)
