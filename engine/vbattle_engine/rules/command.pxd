cimport cython
from vbattle_engine.body cimport Body
from vbattle_engine.rules.recruiting cimport Recruiter, Treasury
from vbattle_engine.state cimport State
from vbattle_schemas cimport codes
from vbattle_world.views.orders cimport Order, Task
from vbattle_world.views.unit_view cimport Unit, UnitView

cdef int COMMAND_PACE

@cython.final
cdef class Post:
    cdef readonly int id, alerts, asked_at, timer, charged, finished
    cdef readonly bint done, open
    cdef readonly UnitView view
    cdef readonly Post parent
    cdef readonly list[Post] posts
    cdef readonly list[Body] bodies
    cdef readonly Treasury treasury
    cdef readonly Task task, standing
    cdef clear(self)
    cdef alert(self, int alerts)
    cdef count(self, int charged, int finished)
    cdef int due(self, int tick) except -1

@cython.final
cdef class Command:
    cdef State _state
    cdef Recruiter _recruiter
    cdef int _first
    cdef list[Body] _roused
    cdef readonly tuple[Post, ...] posts
    cdef readonly bint active
    cdef Post post(self, int actor)
    cdef UnitView view(self, int actor)
    cdef clear(self)
    cdef int next_due(self) except -1
    cdef hear_of_blow(self, Body body)
    cdef review(self)
    cdef UnitView summon(self, Post post)
    @cython.locals(kind=int, to=int, seat=int, ticks=int)
    cdef obey(self, UnitView view)
    cdef report(self, Post post, Task task, int to, int ticks, int profile)
    cdef _tell_done(self, Unit unit)
    cdef _recruit(self, Post post, UnitView view, Order order)
    cdef _hand_over(self, Post post, Task task)
    cdef _pass_down(self, Post post, Task task)
    cdef _charge(self, Body body, Task task)
    cdef _follow_route(self, Body body)
    cdef bint _has_passed(self, Body body, Task task) except -1
    cdef _close_tasks_about(self, Body fallen)
    cdef _finish(self, Body body)
    cdef bint _has_anyone(self, Post post) except -1
