cimport cython
from vbattle_schemas cimport codes
from vbattle_world.hexgrid.grid cimport Grid
from vbattle_world.hexgrid.routes cimport Gait, Routes
from vbattle_world.hexgrid.sight cimport Sight, Strips

@cython.final
cdef class Soil:
    cdef readonly object name, terrain
    cdef readonly int footing, exposure, height, hazard_hp, hazard_ep, hazard_every, opens_to
    cdef readonly int breaches_to
    cdef readonly long long exhaustion
    cdef readonly bint opaque
    cdef int becomes(self, int effect) noexcept

@cython.final
cdef class Ground:
    cdef readonly Grid grid
    cdef readonly tuple[Soil, ...] soils
    cdef readonly Sight sight
    cdef bint _shared
    cdef dict _gaits
    cdef list[Routes] _routes
    cdef readonly unsigned char[::1] terrain
    cdef readonly signed char[::1] smoky
    cdef Soil soil(self, int spot)
    cdef Gait gait(self, list ticks, list costs)
    cdef Routes routes(self, Gait gait)
    cpdef Ground changed(self, int spot, int terrain, bint smoky)
    cdef Ground snapshot(self)
    cdef paint(self, int spot, int terrain, bint smoky)
    cdef Ground _private_copy(self)
