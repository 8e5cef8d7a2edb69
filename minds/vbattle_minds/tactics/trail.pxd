cimport cython
from vbattle_schemas cimport codes
from vbattle_world.ground cimport Ground, Soil
from vbattle_world.knowledge cimport Knowledge
from vbattle_world.profile cimport Profile

cdef int _STEP, _CROWDING, _DEAREST, _RING

@cython.locals(terrain=int)
cdef set terrains_of(Ground ground)
@cython.locals(soil=Soil, terrain=int)
cpdef tuple tolls_of(Profile profile, Ground ground)

@cython.final
cdef class Trail:
    cdef readonly int[::1] tolls, costs
    cdef readonly int edition
    cdef readonly double rear
    cdef int[::1] _heads, _links
    @cython.locals(spot=int, beside=int, cost=int, onward=int, last=int, total=cython.longlong)
    cdef spread(self, Knowledge knowledge, int[::1] sources, int count, int team, int walkers)
    cdef double steps(self, int spot) noexcept
