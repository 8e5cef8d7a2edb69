cimport cython
from vbattle_schemas cimport codes

@cython.final
cdef class Stir:
    cdef readonly int count
    cdef readonly bint everywhere
    cdef readonly int[::1] spots, former, seats
    cdef signed char[::1] _listed
    cdef void note(self, int seat, int spot) noexcept
    cdef void note_everyone(self) noexcept
    cdef void settle(self) noexcept
