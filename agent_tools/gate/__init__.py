"""The gate (LBAP): act, ask or refuse."""
