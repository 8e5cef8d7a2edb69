cimport cython
from vbattle_engine.body cimport Body
from vbattle_engine.state cimport State
from vbattle_schemas cimport codes
from vbattle_world.views.fighter cimport Fighter
from vbattle_world.views.knowledge cimport Knowledge
from vbattle_world.setup.profile cimport Profile
from vbattle_world.setup.stage cimport Stage

cpdef suppose(State state, Knowledge knowledge)
cpdef copy_accounts(State state, State original)
cdef _take_after(State state, Body body, Fighter fighter)
cdef _guess_at(State state, Body body, Stage stage)
cdef _lay_out(State state, Body body, Fighter fallen)
cdef bint _enter_near(State state, Body body, Profile profile, int spot) except -1
@cython.locals(spot=int, step=int)
cdef int _nearest_free(State state, Profile profile, int start) except -2
