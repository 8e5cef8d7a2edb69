from vbattle_schemas cimport codes
from vbattle_world.views.fighter cimport Fighter
from vbattle_world.views.view cimport View

cpdef int destination(View view) except -2
cpdef int step_away(View view, Fighter foe) except -2
