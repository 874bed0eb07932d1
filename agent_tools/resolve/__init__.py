"""Reference resolution (ReALM)."""
