cimport cython
from vbattle_minds.tactics.kit cimport Kit, expected_damage
from vbattle_minds.tactics.trail cimport Trail, tolls_of
from vbattle_schemas cimport codes
from vbattle_world.views.fighter cimport Fighter
from vbattle_world.hexgrid.ground cimport Soil
from vbattle_world.views.knowledge cimport Knowledge
from vbattle_world.views.outlook cimport Bout
from vbattle_world.setup.stage cimport Cause

cdef int _MOST_NOTED, _SEARCHLIGHT

cdef double _advantage_of(Soil soil) noexcept

@cython.final
cdef class Chart:
    cdef readonly Bout bout
    cdef readonly Knowledge knowledge
    cdef readonly tuple[Kit, ...] kits
    cdef readonly bint noting, contact
    cdef readonly int tick, escorts
    cdef int _threats, _foes, _friends, _leads, _edition, _survey_due, _search_began
    cdef list[Trail] _trails
    cdef dict _trails_by_tolls, _zones
    cdef int[::1] claims, _roll, _threatened, _sources, _searched
    cdef signed char[::1] in_place, _hazardous
    cdef double[::1] doom, peril, _advantages
    cdef Kit kit(self, Fighter fighter)
    cpdef double advantage(self, int spot) noexcept
    cdef bint is_hazard(self, int spot) noexcept
    cdef catch_up(self)
    cdef tally(self, bint friends_too)
    cdef void expect(self, int seat, double damage) noexcept
    cdef Trail trail(self, Fighter me)
    cdef search_around(self, Fighter me)
    cdef search_afresh(self)
    cdef _survey(self)
    cdef inline void _count_attack(self, Fighter fighter, bint hostile) noexcept
    @cython.locals(spot=int)
    cdef _guess(self)
    cdef tuple _zone_of(self, Cause cause)
    cdef bint _is_open(self, int spot) except -1
    cdef void _lead_to(self, int spot) noexcept
    cdef Trail _new_trail(self, Fighter me)

cpdef Chart chart_of(Bout bout)
