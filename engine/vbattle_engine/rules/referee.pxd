cimport cython
from vbattle_engine.body cimport Body, Camp
from vbattle_engine.state cimport State
from vbattle_schemas cimport codes

@cython.final
cdef class Referee:
    cdef readonly bint over, watchful
    cdef readonly int reason, winners, losers
    cdef readonly int next_due
    cdef readonly object stop_action
    cdef State _state
    cdef int _last_tick, _performers
    cdef bint _first_defeat, _has_objectives
    cdef clear(self)
    cdef witness(self, Body body)
    cdef review(self)
    cdef halt(self, int reason)
    cdef report_defeat(self, Camp camp)
    cdef report_end(self)
    cdef _decide(self, int fallen, int achievers)
    cdef _award(self, int reason, int sides)
    cdef _end(self, int reason, int winners, int losers)
    cdef int _defeat(self, Camp camp, int reason) except -1
    cdef int _standing(self) except -1
    cdef bint _is_one_team(self, int sides) except -1
    cdef int _review_objectives(self) except -1
    cdef int _wins_at(self, Camp camp) except -1
    cdef bint _has_failed(self, Camp camp) except -1
    cdef _track_holding(self, Camp camp, bint holds)
    @cython.locals(spot=int)
    cdef int _count_in_place(self, Camp camp, bint friends) except -1
