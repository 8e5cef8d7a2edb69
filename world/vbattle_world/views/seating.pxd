from vbattle_world.views.knowledge cimport Knowledge
from vbattle_world.views.outlook cimport Bout
