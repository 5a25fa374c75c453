function bits = H(shares)
% H  Entropy in bits. One share, or none, gives minus zero, and construct_tree depends on that sign.
present = shares(shares ~= 0);
bits = -sum(present .* log2(present));
end
