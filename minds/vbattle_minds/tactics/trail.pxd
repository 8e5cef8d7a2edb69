cimport cython
from vbattle_schemas cimport codes
from vbattle_world.hexgrid.crowd cimport lowest_bit
from vbattle_world.hexgrid.ground cimport Ground, Soil
from vbattle_world.views.knowledge cimport Knowledge
from vbattle_world.setup.profile cimport Profile

cdef int _STEP, _CROWDING, _DEAREST, _RING, _BEYOND

@cython.locals(terrain=int)
cdef set terrains_of(Ground ground)
@cython.locals(soil=Soil, terrain=int)
cpdef tuple tolls_of(Profile profile, Ground ground)

@cython.final
cdef class Trail:
    cdef readonly int edition
    cdef Knowledge _knowledge
    cdef Py_ssize_t _queued, _front, _last, _walkers, _reached
    cdef long long _total
    cdef readonly int[::1] tolls, costs
    cdef signed char[::1] _ours
    cdef unsigned char[::1] _terrain
    cdef int[::1] _steps, _occupant, _heads, _links
    cdef double steps(self, int spot) noexcept
    cdef unsigned int downhill(self, int spot) noexcept
    cdef double rear(self) except -1
    cdef lay(self, int[::1] sources, int count, int walkers)
    cdef void spread_to(self, int goal) noexcept
    @cython.locals(fresh=cython.uint)
    cdef inline void _spread_from(self, Py_ssize_t spot) noexcept
    cdef inline void _enqueue(self, Py_ssize_t spot, Py_ssize_t cost) noexcept
