cimport cython
from vbattle_broker.protocol.engine_side.sketch cimport Sketch, describe_request
from vbattle_schemas cimport codes
from vbattle_world.views.outlook cimport Bout, Outlook

@cython.locals(number=cython.longlong)
cdef long long _id_of(Bout bout) except -1

@cython.final
cdef class _Thread:
    cdef object id
    cdef Sketch sketch
    cdef dict start, news
    cdef list asked
    cdef int playing
    cdef long long epoch

@cython.final
cdef class Briefing:
    cdef public bint with_legal
    cdef readonly bint has_requests
    cdef list _entries, _setups
    cdef dict _threads, _setup_ids
    cdef long long _epoch
    @cython.locals(thread=_Thread)
    cpdef begin(self, Bout bout)
    cpdef tell(self, Outlook outlook, dict event)
    @cython.locals(thread=_Thread)
    cpdef ask(self, Outlook outlook, list answers)
    @cython.locals(thread=_Thread)
    cpdef end(self, Bout bout)
    @cython.locals(thread=_Thread)
    cpdef tuple take(self)
    @cython.locals(thread=_Thread)
    cpdef list skip(self)
    @cython.locals(thread=_Thread)
    cpdef tuple bouts(self, list entries)
    cdef dict _news(self, _Thread thread, Bout bout)
    cdef int _setup_id(self, Bout bout) except -1
