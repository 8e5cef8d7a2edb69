from vbattle_schemas cimport codes
from vbattle_world.fighter cimport Fighter
from vbattle_world.view cimport View

cpdef int destination(View view) except -2
cpdef int step_away(View view, Fighter foe) except -2
