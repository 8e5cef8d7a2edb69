cimport cython
from vbattle_schemas cimport codes
from vbattle_world.dice cimport bits64
from vbattle_world.hexgrid.grid cimport Grid
from vbattle_world.hexgrid.sight cimport Sight

cdef extern from *:
    """
    static inline int vbattle_lowest_bit(unsigned long long bits) {
    #ifdef __GNUC__
        return __builtin_ctzll(bits);
    #else
        int position = 0;
        while (!(bits >> position & 1)) position++;
        return position;
    #endif
    }
    """
    cpdef int lowest_bit "vbattle_lowest_bit"(bits64 bits) noexcept

cdef bits64 _ONE

ctypedef Py_ssize_t offset  # Indexing by an int costs a conversion each time.

@cython.final
cdef class Crowd:
    cdef Grid _grid
    cdef offset _grain, _row, _plane, _everyone, _nobody, _anywhere
    cdef readonly int[::1] occupant, found
    cdef bits64[::1] _words
    cdef void put(self, int seat, int team, int spot) noexcept
    cdef void remove(self, int seat, int team, int spot) noexcept
    @cython.locals(strip=offset)
    cdef int find(self, Sight sight, int spot, int aim, int team, int near, int far) noexcept
    @cython.locals(strip=offset)
    cdef int find_hidden(
        self, Sight sight, int spot, int team, int far, Sight other_sight, int other
    ) noexcept
    cdef bint any_in_sight(self, Sight sight, int spot, int aim, int team, int far) noexcept
    @cython.locals(strip=offset)
    cdef int one_in_sight(self, Sight sight, int spot, int aim, int team, int far) noexcept
    @cython.locals(bits=bits64)
    cdef inline bint _is_near(self, offset plane, offset other_plane, int spot, int far) noexcept
    cdef inline bits64 _strip(self, offset plane, offset other_plane, offset start) noexcept
    cdef inline offset _list(self, bits64 bits, offset start, offset count, int aim) noexcept
    cdef inline void _flip(self, int team, int spot) noexcept
