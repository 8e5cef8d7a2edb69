cimport cython
from vbattle_world.dice cimport Dice, bits64, mix

@cython.final
cdef class Fortune:
    cdef bits64 _left, _right
    cpdef bits64 dice(self, int number) noexcept

@cython.final
cdef class Schedule:
    cdef int _factions, _sides, _legs, _rounds
    cdef bint _random, _keeps_any
    cdef list _meetings
    cdef Dice _draws
    cdef bits64 _draw_seed
    cdef long long _before
    cdef double _spacing
    cpdef int dice_number(self, int number) except -1
    cpdef tuple lineup(self, int number)
    @cython.locals(nearest=cython.longlong)
    cpdef bint keeps(self, int number) except -1
    cdef tuple _draw(self, int meeting)
