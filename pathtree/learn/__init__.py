"""One level-wise grower for id3 and c45: scoring, growing, pruning and the trace."""
