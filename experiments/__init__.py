"""Each experiment is a script. This lets one find its neighbours when a test imports it instead."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent))
