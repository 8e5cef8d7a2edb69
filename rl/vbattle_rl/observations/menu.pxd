cimport cython
from vbattle_rl.observations.frame cimport Frame
from vbattle_rl.observations.nearest cimport Census, Nearest
from vbattle_rl.observations.sheet cimport Sheet
from vbattle_schemas cimport codes
from vbattle_world.views.fighter cimport Fighter
from vbattle_world.views.knowledge cimport Knowledge
from vbattle_world.setup.profile cimport Action

cdef int _FIRST_MOVE, _APPROACH, _ADVANCE

@cython.final
cdef class Menu:
    cdef Census _census
    cdef Sheet _sheet
    cdef int[::1] _starts
    cdef int _verbs
    cdef bint _clearable
    cdef write_walks(self, Knowledge knowledge, Fighter me, Frame frame, int goal, Py_ssize_t row)
    cdef write_actions(self, Knowledge knowledge, Fighter me, Frame frame, Py_ssize_t row)
    cdef _warriors(
        self, Knowledge knowledge, Fighter me, Action action, Nearest nearest, Py_ssize_t row,
        int first, int stop
    )
    cdef _cells(
        self, Knowledge knowledge, Fighter me, Action action, Frame frame, Py_ssize_t row,
        int first, int stop
    )
