"""Numbers that the hot loops share with the rest."""

# Weights, and c45's scores, are equal if they are this close; other scores if within TIE.
EPSILON = 1e-6
TIE = 1e-10
LEAF = -1  # in place of a column
NO_ANSWER = -1  # in place of a class
