from vbattle_engine.body cimport Body
from vbattle_engine.rules.command cimport Command
from vbattle_engine.rules.landscape cimport Landscape
from vbattle_engine.perception.perception cimport Perception
from vbattle_engine.rules.recruiting cimport Recruiter
from vbattle_engine.rules.referee cimport Referee
from vbattle_engine.state cimport State
from vbattle_schemas cimport codes

cpdef snapshot_of(
    State state,
    Landscape landscape,
    Perception perception,
    Recruiter recruiter,
    Command command,
    Referee referee,
)
cdef _report_body(State state, Command command, Body body)
