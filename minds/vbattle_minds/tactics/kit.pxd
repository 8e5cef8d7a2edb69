cimport cython
from vbattle_schemas cimport codes
from vbattle_world.setup.profile cimport Action, Profile

cpdef double expected_damage(Action attack) noexcept
cpdef double stopping_power(Action defence) noexcept

@cython.final
cdef class Kit:
    cdef readonly tuple[Action, ...] attacks, aids, preparations
    cdef readonly Action guard, smoke
    cdef readonly double pace, menace
    cdef readonly int near, reach, farthest
    cdef readonly bint shoots, nurses
    cdef double _breath
    cdef double effort(self, Action action) noexcept
    cdef _read(self, Profile profile)
    cdef double _cycle(self, Action attack) except -1
