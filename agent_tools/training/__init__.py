"""Training cases, training and export."""
