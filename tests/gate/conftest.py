"""Lets the tests import `gate_talk`, which sits beside them."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))
