cimport cython
from vbattle_engine.log cimport Log
from vbattle_schemas cimport codes
from vbattle_world.views.knowledge cimport Knowledge
from vbattle_world.views.outlook cimport Bout, Outlook

cdef int _TICK, _KIND, _ACTOR, _TARGET, _VERB, _SEEN_BY, _FIRST_VALUE

@cython.final
cdef class Listener:
    cdef Log _log
    cdef Knowledge _knowledge
    cdef Outlook _anyone
    cdef bint _hears_all
    cdef int _side, _team, _delay
    cdef object _held
    cdef Py_ssize_t _read
    cdef dict _own, _profiles
    cdef set _hidden
    cpdef list news(self)
    cdef Outlook _concerned(self, Py_ssize_t event)
    cdef _release(self, list news, int tick)
    cdef int _due(self, Py_ssize_t event) except -1
    cdef bint _is_enemy(self, int actor) except -1
    cdef dict _censored(self, Py_ssize_t event, bint early)
