from vbattle_schemas cimport codes

cpdef long long scale(long long amount, long long factor) except? -1
cpdef long long scale_up(long long amount, long long factor) except? -1
