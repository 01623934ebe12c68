"""The solvers that users call: the best policy at a fixed entropy, and its ad hoc rivals."""
