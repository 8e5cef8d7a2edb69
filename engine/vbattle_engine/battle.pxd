cimport cython
from vbattle_engine.rules.actions cimport Actions
from vbattle_engine.rules.backlog cimport Backlog
from vbattle_engine.body cimport Body
from vbattle_engine.rules.combat cimport Combat
from vbattle_engine.rules.command cimport Command
from vbattle_engine.perception.lag cimport Lag
from vbattle_engine.rules.landscape cimport Landscape
from vbattle_engine.log cimport Log
from vbattle_engine.perception.perception cimport Perception
from vbattle_engine.rules.recruiting cimport Recruiter
from vbattle_engine.rules.referee cimport Referee
from vbattle_engine.state cimport Muster, State
from vbattle_schemas cimport codes
from vbattle_world.dice cimport bits64
from vbattle_world.views.knowledge cimport Knowledge
from vbattle_world.views.outlook cimport Bout, Outlook
from vbattle_world.setup.stage cimport Stage, stage_of
from vbattle_world.views.unit_view cimport UnitView
from vbattle_world.views.view cimport View

@cython.final
cdef class Battle:
    cdef readonly object setup
    cdef readonly tuple[Bout, ...] bouts
    cdef readonly tuple[Outlook, ...] outlooks
    cdef readonly tuple[View, ...] views
    cdef readonly State state
    cdef readonly Log log
    cdef readonly Referee referee
    cdef readonly long long decisions
    cdef readonly Muster asked
    cdef Muster _exhausted
    cdef readonly int first_new
    cdef bint _begun
    cdef readonly Landscape landscape
    cdef Combat _combat
    cdef Actions _actions
    cdef Perception _perception
    cdef Recruiter _recruiter
    cdef Command _command
    cdef Lag _lag
    cdef readonly Backlog backlog
    cdef int[::1] _verdicts
    cpdef start(self, bits64 dice, bint recording=*)
    cdef take_up(self, dict smoke)
    cpdef bint advance(self, int until=*) except -1
    cpdef line_up(self, ranks)
    cpdef int answer(self, Outlook outlook, answer) except -1
    cdef int answer_for(self, View view, answer) except -1
    cpdef refuse(self, Outlook outlook, int refusal)
    cpdef forfeit(self, int side)
    cdef _expect(self, Outlook outlook)
    cdef inline int _next_tick(self) except -1
    cdef int _keep_time(self, int tick, int until) except? -2
    cdef int _play(self, State state, int tick) except -1
    cdef bint _ask(self, State state) except -1
    cdef inline int _ask_warrior(self, State state, Body body) except -1
    cdef _ask_recovering(self)
    cdef _ask_commanders(self)
    cdef inline void _open_request(self, int actor) noexcept
    cdef inline int _declare_answers(self, State state) except -1
    cdef _carry_out_refusal(self, int actor, int refusal)
    cdef _conclude(self)
