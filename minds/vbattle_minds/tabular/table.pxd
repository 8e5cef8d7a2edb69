cimport cython
from vbattle_schemas cimport codes
from vbattle_world.dice cimport Dice, bits64

cdef int _DENSE_STATES

@cython.locals(one=bits64)
cpdef bits64 bit(int choice) noexcept

@cython.final
cdef class Table:
    cdef readonly list choices
    cdef readonly dict rows
    cdef readonly Py_ssize_t width, stride
    cdef Py_ssize_t _policy, _average, _visits
    cdef readonly bits64 every
    cdef readonly double[::1] cells
    cdef readonly int[::1] dense
    @cython.locals(index=int)
    cpdef int add(self, state, bits64 legal) except -1
    @cython.locals(count=int)
    cdef int count(self, bits64 legal) noexcept
    cdef int best(self, Py_ssize_t row, bits64 legal) noexcept
    cdef double highest(self, Py_ssize_t row, bits64 legal) noexcept
    cdef void revalue(self, Py_ssize_t row, int choice, double alpha, double target) noexcept
    cdef int _search(self, Py_ssize_t row, bits64 legal) noexcept
    @cython.locals(skip=int)
    cdef int any_of(self, bits64 legal, Dice dice) noexcept
    cdef int sample(self, Py_ssize_t row, bits64 legal, Dice dice) noexcept
    cdef int by_rank(self, Py_ssize_t row, bits64 legal, Dice dice) noexcept
    cdef void climb(self, Py_ssize_t row, bits64 legal, double delta) noexcept
    cdef bint is_winning(self, Py_ssize_t row) noexcept
    cdef Py_ssize_t _start(self, int part) noexcept
    cpdef list values(self, Py_ssize_t row, int part=*)
    @cython.locals(row=int)
    cpdef dict save(self, bint with_policy)
    @cython.locals(row=int, part=int, choice=int)
    cpdef load(self, list rows)
