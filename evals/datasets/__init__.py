"""Derives the public sets from clones of their upstream repositories."""
