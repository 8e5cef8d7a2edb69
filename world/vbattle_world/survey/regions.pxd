cimport cython
from vbattle_schemas cimport codes
from vbattle_world.hexgrid.grid cimport Grid
from vbattle_world.hexgrid.ground cimport Ground
from vbattle_world.hexgrid.routes cimport Gait
from vbattle_world.setup.stage cimport Stage

cdef int _ROOMY, _SOLID, _UNCLAIMED, _QUEUED, _GAP

@cython.final
cdef class Partition:
    cdef readonly tuple regions, passages
    cdef readonly int[::1] labels
    cdef Stage _stage
    cdef Grid _grid
    cdef int[::1] _marks, _uncut
    cdef int _mark, _count
    cdef _divide(self, Ground ground, Gait gait)
    @cython.locals(spot=int)
    cdef list _by_clearance(self, list spots)
    @cython.locals(spot=int)
    cdef _flood(self, list spots)
    cdef int _width(self, int spot) noexcept
    cdef int _owner(self, int spot) noexcept
    cdef tuple _list_regions(self)
    cdef list _halves(self, list spots)
    cdef tuple _list_passages(self, Ground ground, Gait gait)
    cdef _kind(self, int spot, Ground ground, Gait gait)
    cdef set _pairs(self, int spot, kind)
    cdef tuple _end(self, int spot, int region)
    @cython.locals(spot=int)
    cdef list _groups(self, list spots, int largest)
    cdef _reach_from(self, int spot, list group, int most)
    @cython.locals(spot=int)
    cdef _choose(self, list spots)
    cdef list _unclaimed(self, list spots)
    @cython.locals(spot=int)
    cdef _claim(self, list spots)
    cdef tuple _cell(self, int spot)

cpdef Partition partition_of(Stage stage, Ground ground, Gait gait)
