from vbattle_broker.protocol.engine_side.sketch cimport refusal_of
from vbattle_schemas cimport codes
from vbattle_world.views.orders cimport Order
from vbattle_world.views.outlook cimport Outlook
from vbattle_world.views.unit_view cimport UnitView
from vbattle_world.views.view cimport View

cpdef write_answer(Outlook outlook, answer)
cpdef list hand_out(list asked, list orders, bint judging)
cdef _read_answer(Outlook outlook, written, bint judging)
cdef _write(Order order)
cdef Order _read(written)
