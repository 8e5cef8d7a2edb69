from vbattle_broker.minds.sketch cimport refusal_of
from vbattle_schemas cimport codes
from vbattle_world.orders cimport Order
from vbattle_world.outlook cimport Outlook
from vbattle_world.unit_view cimport UnitView
from vbattle_world.view cimport View

cpdef write_answer(Outlook outlook, answer)
cpdef list hand_out(list asked, list orders, bint judging)
cdef _read_answer(Outlook outlook, written, bint judging)
cdef _write(Order order)
cdef Order _read(written)
