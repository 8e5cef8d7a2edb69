from vbattle_world.dice cimport bits64
from vbattle_world.mind cimport Mind
from vbattle_world.views.outlook cimport Outlook
from vbattle_world.views.view cimport View

cdef class Forecast:
    cdef restart(self, Outlook view, bits64 seed)
    cdef View next_request(self)
    cdef int take(self, View view, answer) except -1
    cdef double luck(self, int team) except? -1

cdef class Searcher(Mind):
    cdef public object imagine
