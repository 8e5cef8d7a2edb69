cimport cython
from vbattle_world.dice cimport bits64
from vbattle_world.mind cimport Mind

@cython.final
cdef class Player:
    cdef readonly Mind mind
    cdef readonly object wave, faction
    cdef readonly dict faults
    cdef readonly bits64 seed
    cdef readonly bint listens, timed
    cdef bint _strict
    cdef list waiting
    cdef int _series
