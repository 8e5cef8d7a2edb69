cimport cython
from vbattle_schemas cimport codes
from vbattle_world.dice cimport Dice, bits64, mix
from vbattle_world.views.fighter cimport Fighter
from vbattle_world.views.knowledge cimport Knowledge
from vbattle_world.views.orders cimport Task
from vbattle_world.setup.stage cimport Cause

cdef class Outlook

@cython.final
cdef class Bout:
    cdef readonly Knowledge knowledge
    cdef readonly Cause cause
    cdef readonly str path
    cdef readonly int number, index, held_since, ending, score
    cdef readonly bits64 seed
    cdef readonly tuple[Outlook, ...] outlooks
    cdef public list notes
    cdef dict _scratch
    cdef readonly int trial
    cpdef open(self, int number, bits64 seed, bint noting)
    cdef close(self, int ending, int score)

cdef class Outlook:
    cdef readonly Bout bout
    cdef readonly Knowledge knowledge
    cdef readonly int id
    cdef readonly Dice dice
    cdef readonly double reward
    cdef readonly Task task
    cdef readonly bits64 seed, last_legal
    cdef dict _scratch
    cdef readonly int last_state, last_choice
    cdef open(self)
    cdef bint has_entered(self) except -1
    cdef bits64 lot(self) noexcept
    cdef int spot_of(self, cell) except -1
