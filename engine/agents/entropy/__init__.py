"""The two agents of Achbany et al. (2005): one learns online, and one plans."""
