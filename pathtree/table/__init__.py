"""`PathTable`, the one model: its paths, its index for matching, and its nested form."""
