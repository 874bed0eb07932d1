"""Adapters for agent frameworks. They translate and decide nothing."""
