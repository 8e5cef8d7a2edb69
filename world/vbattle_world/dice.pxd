cimport cython
from vbattle_schemas cimport codes

ctypedef unsigned long long bits64

cdef bits64 _MASK, _GOLDEN, _SPREAD_1, _SPREAD_2

cpdef bits64 mix(bits64 key, bits64 number) noexcept
cpdef int roll(bits64 key, bits64 tick, bits64 seat, bits64 purpose) noexcept

@cython.final
cdef class Dice:
    cdef readonly bits64 seed, draws
    cpdef reseed(self, bits64 seed)
    cpdef double random(self) noexcept
    cpdef int below(self, unsigned int limit) noexcept
