cimport cython
from vbattle_schemas cimport codes
from vbattle_world.views.fighter cimport Fighter
from vbattle_world.views.knowledge cimport Knowledge

cdef int _OUT_OF_SIGHT
cdef Py_ssize_t _ENTRY

@cython.final
cdef class Nearest:
    cdef int slots, count, limit
    cdef int[::1] seats, distances
    cdef void clear(self) noexcept
    cdef inline void admit(self, int seat, int distance) noexcept

@cython.final
cdef class Census:
    cdef Nearest allies, enemies
    cdef int friends, foes_seen, foes_dead, _foes, _team
    cdef Py_ssize_t _middle
    cdef int[::1] _list
    cdef void forget(self) noexcept
    cdef take(self, Knowledge knowledge, Fighter me)
    cdef int nearest_foe(self) noexcept
    cdef _count(self, Knowledge knowledge, int team)
    cdef void _search(
        self, Nearest nearest, Py_ssize_t start, Py_ssize_t count, int me, int q, int r
    ) noexcept
