cimport cython
from vbattle_schemas cimport codes
from vbattle_world.dice cimport Dice
from vbattle_world.views.orders cimport Intent
from vbattle_world.views.view cimport View

@cython.final
cdef class Sheet:
    cdef readonly Py_ssize_t size, choices
    cdef readonly object observations, masks
    cdef float[::1] values
    cdef signed char[::1] _allowed
    cdef int[::1] _verbs, _targets, _drawn
    cdef void clear(self, Py_ssize_t row) noexcept
    cdef void allow(self, Py_ssize_t row, int action, int target) noexcept
    cpdef Intent decode(self, View view, Py_ssize_t row, long long action)
    cdef int draw(self, Py_ssize_t row, Dice dice) noexcept
