"""Lets the tests import `host_story` and `host_drivers`, which sit beside them."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))
