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
    cdef readonly int width, stride
    cdef readonly bits64 every
    cdef readonly double[::1] cells
    cdef int[::1] _dense
    cdef int find_dense(self, int state) noexcept
    @cython.locals(index=int)
    cpdef int add(self, state, bits64 legal) except -1
    @cython.locals(count=int)
    cdef int count(self, bits64 legal) noexcept
    cdef int best(self, int row, bits64 legal) noexcept
    cdef void revalue(self, int row, int choice, double value) noexcept
    cdef int _search(self, int row, bits64 legal) noexcept
    @cython.locals(skip=int)
    cdef int any_of(self, bits64 legal, Dice dice) noexcept
    cdef int sample(self, int row, bits64 legal, Dice dice) noexcept
    cdef int by_rank(self, int row, bits64 legal, Dice dice) noexcept
    cdef void climb(self, int row, bits64 legal, double delta) noexcept
    cdef bint is_winning(self, int row) noexcept
    cpdef list values(self, int row, int part=*)
    @cython.locals(row=int)
    cpdef dict save(self, bint with_policy)
    @cython.locals(row=int, part=int, choice=int)
    cpdef load(self, list rows)
