"""The experiments, as a package for the tests. Each is a script that imports its neighbours."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent))
