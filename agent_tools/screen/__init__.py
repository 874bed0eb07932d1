"""Screens: their readers and their layout as text."""
