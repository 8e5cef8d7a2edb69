cimport cython
from vbattle_schemas cimport codes
from vbattle_world.dice cimport bits64
from vbattle_world.hexgrid.grid cimport Grid
from vbattle_world.setup.stage cimport Stage

cdef bits64 _MASK, _SPREAD

@cython.final
cdef class Log:
    cdef readonly bint on
    cdef readonly Py_ssize_t count
    cdef readonly bits64 digest
    cdef readonly int tick
    cdef Grid _grid
    cdef int[::1] _cells
    cdef open(self, bint on)
    cdef void fold(self, bits64 high, bits64 low) noexcept
    cdef void fold_cell(self, int spot) noexcept
    cdef add(self, int kind, int seen_by, int actor, int target, int verb, int spot)
    cdef values(self, int first, int second, int third, int fourth)
    cdef more_values(self, int fifth, int sixth, int seventh, int eighth)
    cdef int column(self, int spot) except? -1
    cdef int row(self, int spot) except? -1
    cdef int cell(self, Py_ssize_t event, int column) except? -1
    cdef _write(self, int column, int first, int second, int third, int fourth)
    cdef _grow(self)
