"""Model-written, model-labelled requests over real screens. For measuring only: never train on them."""
