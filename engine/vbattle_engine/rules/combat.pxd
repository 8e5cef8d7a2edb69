cimport cython
from vbattle_engine.body cimport Body
from vbattle_engine.state cimport State
from vbattle_schemas cimport codes
from vbattle_world.exact cimport scale
from vbattle_world.setup.profile cimport Action

cdef int _LOWEST_EP, _HEIGHT_BONUS, _MOST_LEVELS

@cython.final
cdef class Combat:
    cdef State _state
    cdef inline bint reaches(self, Body body, Action action, Body target) except -1
    cdef int resolve(self, Body body, Action attack) except -1
    cdef int land(self, Body body) except -1
    cdef int cost(self, Body body, Action action) except -1
    cdef inline int _hit_chance(self, Body body, Action attack, Body target) except -1
    cdef int _modified_chance(self, Body body, Action attack, Body target) except -1
    cdef int _block_chance(self, Body target, Action defence) except -1
    cdef bint _is_harder(self, Body body, int hp_damage, Body target) except -1
    cdef _kill(self, Body body)
    cdef _stun(self, Body body)
