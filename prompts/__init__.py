"""Every prompt, as a file."""
