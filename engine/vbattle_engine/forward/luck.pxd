cimport cython
from vbattle_engine.state cimport State
from vbattle_schemas cimport codes

cdef int _KIND, _ACTOR, _TARGET, _VERB, _CHANCE, _HP_DAMAGE

@cython.final
cdef class Luck:
    cdef State _state
    cdef int _first
    cdef int[::1] _verbs
    cdef start(self)
    cdef double of(self, int team) except? -1
    cdef double _expected(self, int event) except -1
