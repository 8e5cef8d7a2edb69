cimport cython
from vbattle_rl.observations.frame cimport Frame
from vbattle_rl.observations.menu cimport Menu
from vbattle_rl.observations.nearest cimport Census, Nearest
from vbattle_rl.observations.sheet cimport Sheet
from vbattle_schemas cimport codes
from vbattle_world.views.fighter cimport Fighter
from vbattle_world.hexgrid.grid cimport Grid
from vbattle_world.hexgrid.ground cimport Ground
from vbattle_world.views.knowledge cimport Knowledge
from vbattle_world.views.view cimport View

ctypedef Py_ssize_t index

cdef int _BATTLE, _BEARING, _CELL, _DOING, _OWN_ACTIONS, _HALFWAY
cdef double _PER_TICK

@cython.final
cdef class Encoder:
    cdef readonly int block
    cdef Sheet _sheet
    cdef float[::1] _out
    cdef Census _census
    cdef Menu _menu
    cdef bint _has_map
    cdef double _per_battle
    cdef int _goal_at, _warriors_at, _actions, _states, _states_at, _bearing_at
    cdef int _seats, _soils, _profiles
    cdef int[::1] _kinds, _objectives, _team_sizes
    cdef double[::1] _cover, _height, _hazard, _opaque, _pace
    cdef tuple[Frame, ...] _frames
    cpdef refresh(self)
    cpdef observe(self, View view, index row, bint deciding)
    @cython.locals(warrior=Fighter)
    cdef describe(self, float[::1] out, index at, list warriors, Ground ground, int tick, int side)
    cdef _write_battle(self, View view, index at)
    cdef index _write_others(
        self, Knowledge knowledge, Fighter me, Frame frame, Nearest nearest, index at
    ) except -1
    cdef inline void _write_likeness(self, Fighter warrior, index at) noexcept
    cdef inline void _write_warrior(self, Fighter warrior, Fighter me, int tick, index at) noexcept
    cdef inline void _write_bearing(
        self, Grid grid, Frame frame, int origin, int spot, index at
    ) noexcept
    cdef void _write_position(self, Ground ground, Frame frame, int spot, index at) noexcept
    cdef void _write_terrain(self, Ground ground, Frame frame, Fighter me, index at) noexcept
