cimport cython
from vbattle_runner.minds.player cimport Player
from vbattle_engine.battle cimport Battle
from vbattle_engine.perception.listener cimport Listener
from vbattle_schemas cimport codes
from vbattle_world.dice cimport bits64, mix
from vbattle_world.views.outlook cimport Bout, Outlook
from vbattle_world.views.unit_view cimport UnitView
from vbattle_world.views.view cimport View

@cython.final
cdef class Lane:
    cdef readonly Battle battle
    cdef readonly tuple lineup
    cdef readonly int number, faults
    cdef readonly bint kept
    cdef public double deadline
    cdef tuple[Player, ...] _players
    cdef list[Listener] _listeners
    cdef bint is_waiting, _listening, _fresh
    cdef start(self, int number, bits64 dice, bint kept)
    cpdef begin(self)
    cdef int ask(self) except -1
    cpdef Player brief(self, Outlook outlook)
    cpdef int take(self, Player player, Outlook outlook, answer) except -1
    cdef finish(self)
    cpdef blame_error(self, Player player, Bout bout, error)
    cdef _ask(self, Player player, Outlook outlook)
    cdef _put(self, Outlook outlook)
    cdef int _decide(self, Player player, View view) except -1
    cdef _miss(self, Player player, Outlook outlook, error)
    cdef _blame_refusal(self, Player player, Outlook outlook, answer, int why)
    cdef _ask_and_time(self, Player player, Outlook outlook)
    cdef _tell(self, Player player, Bout bout)
    cdef _blame(self, Player player, Bout bout, int refusal, describe)
