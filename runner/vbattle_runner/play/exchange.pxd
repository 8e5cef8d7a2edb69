cimport cython
from vbattle_runner.play.lane cimport Lane
from vbattle_runner.minds.player cimport Player

@cython.final
cdef class Exchange:
    cdef readonly bint has_minds, all_elsewhere
    cdef list[Player] _players
    cdef list _sent
    cdef send(self)
    @cython.locals(lane=Lane, player=Player, requests=list)
    cdef collect(self)
