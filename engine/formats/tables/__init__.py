"""Tables of transitions: from a CSV file, from arrays, and from Gymnasium."""
