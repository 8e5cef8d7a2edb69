cimport cython
from vbattle_rl.observations.encoder cimport Encoder
from vbattle_runner.play.lane cimport Lane
from vbattle_engine.battle cimport Battle
from vbattle_schemas cimport codes
from vbattle_world.mind cimport Mind
from vbattle_world.views.view cimport View

cdef class Puppet(Mind):
    cpdef decide(self, View view)

@cython.final
cdef class Match:
    cdef readonly Lane lane
    cdef readonly Battle battle
    cdef readonly Encoder encoder
    cdef readonly object variant
    cdef readonly tuple[View, ...] views
    cdef readonly int side, shown_at
    cdef int[::1] rows
    cdef list bodies
