from vbattle_world.knowledge cimport Knowledge
from vbattle_world.outlook cimport Bout
