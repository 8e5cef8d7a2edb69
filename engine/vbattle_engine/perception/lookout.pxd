cimport cython
from vbattle_engine.perception.stir cimport Stir
from vbattle_schemas cimport codes
from vbattle_world.hexgrid.crowd cimport Crowd, lowest_bit
from vbattle_world.dice cimport bits64
from vbattle_world.hexgrid.sight cimport Sight

cdef bits64 _ONE

@cython.final
cdef class Lookout:
    cdef Crowd _crowd
    cdef Stir _stir
    cdef int _reach
    cdef readonly int[::1] witnesses
    cdef readonly signed char[::1] alerted
    cdef int[::1] _teams
    cdef signed char[::1] _saw_any
    cdef bits64[::1] _affected
    cdef void follow(self, Sight before, Sight now) noexcept
    cdef int next_affected(self, int seat) noexcept
    cdef void _leave(self, int seat, Sight before, Sight now) noexcept
    cdef void _appear(self, int seat, Sight before, Sight now) noexcept
    cdef void _find_witness(self, int seat, Sight sight) noexcept
    cdef inline void _affect(self, int seat) noexcept
