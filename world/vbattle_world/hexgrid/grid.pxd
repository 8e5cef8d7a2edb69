cimport cython
from vbattle_schemas cimport codes

@cython.final
cdef class Grid:
    cdef readonly int margin, stride, size
    cdef dict _spots
    cdef double _centre_q, _centre_r
    cdef readonly int[::1] steps, q, r, columns, rows, tickets
    cpdef int spot(self, cell) except? -2
    cpdef tuple cell(self, int spot)
    cdef bint holds(self, int spot) noexcept
    cdef int distance(self, int one, int other) noexcept
    cdef int crow_flight(self, int one, int other) noexcept
    cdef double off_centre(self, int spot) except -1
