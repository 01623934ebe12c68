"""The experiments of Achbany et al. (2005)."""
