"""Episodes and solutions as CSV."""
