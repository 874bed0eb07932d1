"""The experiments of LBAP (arXiv 2403.13198): how often a planner must ask, to succeed how often."""
