"""Screens: their readers and their layout as text."""

from agent_tools.screen.api import aread_screen, read_screen
from agent_tools.screen.result import Format, Screen

__all__ = ["Format", "Screen", "aread_screen", "read_screen"]
