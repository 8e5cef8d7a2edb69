cimport cython
from vbattle_engine.body cimport Body, Camp, Weights
from vbattle_engine.log cimport Log
from vbattle_engine.perception.stir cimport Stir
from vbattle_schemas cimport codes
from vbattle_world.hexgrid.crowd cimport Crowd
from vbattle_world.dice cimport bits64, roll
from vbattle_world.hexgrid.grid cimport Grid
from vbattle_world.hexgrid.ground cimport Ground
from vbattle_world.setup.profile cimport Action, Profile
from vbattle_world.setup.stage cimport Stage
from vbattle_world.views.view cimport View

@cython.final
cdef class Muster:
    cdef readonly int count
    cdef readonly int[::1] seats

@cython.final
cdef class State:
    cdef readonly int tick, seats, delay
    cdef readonly tuple[Body, ...] bodies
    cdef readonly tuple[Camp, ...] camps
    cdef readonly Log log
    cdef readonly Stage stage
    cdef readonly bint has_map, fog, stirred, shaken
    cdef readonly Grid grid
    cdef readonly Ground ground
    cdef readonly Crowd crowd
    cdef readonly Stir stir
    cdef readonly int everyone
    cdef readonly Muster freed, struck, changed
    cdef readonly bits64 dice
    cdef readonly int[::1] dues
    cdef clear(self, bits64 dice, bint recording)
    cdef int roll(self, int seat, int purpose) noexcept
    cdef int next_due(self) noexcept
    cdef void move_clock(self, int tick) noexcept
    cdef void occupy(self, Body body, int verb, int due) noexcept
    cdef void release(self, Body body) noexcept
    cdef recover(self, Body body, Action action, int since)
    cdef wake(self, Body body)
    cdef void touch(self, Body body) noexcept
    cdef void strike(self, Body body) noexcept
    cdef bint can_stand(self, Profile profile, int spot) noexcept
    cdef lift(self, Body body)
    cdef place(self, Body body, int spot)
    cdef enter(self, Body body, Profile profile, int spot, int due)
    cdef remove(self, Body body, int killer)
    cdef report(self, int kind, Body body, int first, int second)
    cdef report_action(self, int kind, Body body, int first, int second, int third)
    cdef report_side(self, int kind, int seen_by, int first, int second, int third)
    cdef report_presence(self, Body body)
    cdef report_declaration(self, Body body)
    cdef report_recovery(self, Body body)
    cdef report_completion(self, Body body, int outcome)
