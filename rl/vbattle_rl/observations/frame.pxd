cimport cython
from vbattle_schemas cimport codes

@cython.final
cdef class Frame:
    cdef readonly int centre, goal, cells
    cdef readonly double scale, x_q, y_q, x_r, y_r
    cdef int[::1] steps, disc
