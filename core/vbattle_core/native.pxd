# Tells Cython what native.h has.

from libc.math cimport floor, rint, sqrt as square_root

ctypedef short Short
ctypedef unsigned int Unsigned
ctypedef long long Long
ctypedef unsigned long long Bits
ctypedef float Single
ctypedef void* Address

cdef extern from "native.h" nogil:
    ctypedef bint Flag "_Bool"
    ctypedef unsigned short Byte "uint8_t"  # Cython would take a pointer to chars for a string.
    ctypedef struct Pool_t "vb_pool":
        pass
    ctypedef struct Block_t "vb_block":
        Address start
        Long used
    ctypedef Pool_t* Pool_p
    ctypedef Block_t* Block_p

    Pool_p open_pool "vb_open_pool"(Pool_p parent) except NULL
    void close_pool "vb_close_pool"(Pool_p pool)
    int check_pool(Pool_p pool) except -1
    void* vb_new(Pool_p pool, size_t size) except NULL
    Py_ssize_t vb_index(Py_ssize_t index, Py_ssize_t count)
    Py_ssize_t vb_face_index(Py_ssize_t index, Py_ssize_t count) except -1

    int array_allocate(void* array, Pool_p pool, Long length) except -1
    bint array_try_allocate(void* array, Pool_p pool, Long length)
    bint array_make_room(void* array, Pool_p pool, Long extra)
    void array_carve(void* array, Block_p block, int length)
    void array_carve_list(void* array, Block_p block, int capacity)
    void array_share(void* array, Bits address, int length)
    int array_room(void* array)
    int array_push(void* array)
    int array_drop(void* array)
    void array_resize(void* array, int length)
    void array_clear(void* array)
    void array_shrink(void* array, Pool_p pool)
    void array_zero(void* array)
    void array_copy_from(void* array, ...)
    void array_extend(void* array, ...)
    void array_prefetch(void* array)
    void array_find_nonzero(void* array, ...)
    void array_find_equal(void* array, ...)
    void array_fill(void* array, ...)
    void copy_record(void* to, void* source)
    void clear_record(void* record)

    int lowest_bit(Bits bits)
    Bits bit_pattern(double number)
    void prefetch(void* address)
    int load_shared(int* field)
    void store_shared(int* field, int value)
    bint swap_shared(int* field, int expected, int value)
    void yield_processor()

cdef extern from "native.h":
    Bits address_of(object array) except? 0
    bytes array_to_bytes(void* array)
