cimport cython
from vbattle_schemas cimport codes
from vbattle_world.dice cimport bits64

@cython.final
cdef class Tree:
    cdef readonly int width
    cdef int _depth
    cdef dict _nodes
    cdef int[::1] _tries, _path
    cdef double[::1] _totals
    cdef clear(self)
    cdef int find(self, bits64 key) except -2
    @cython.locals(node=int)
    cdef int add(self, bits64 key) except -1
    cdef int tries(self, int node, int option) noexcept
    cdef double mean(self, int node, int option) except? -1
    @cython.locals(visits=int, reach=double)
    cdef int descend(self, int node, bits64 legal, double exploration) except -1
    cdef void back_up(self, double value) noexcept
    cdef int most_tried(self, int node) noexcept
