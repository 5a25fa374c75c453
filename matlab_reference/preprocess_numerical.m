function [values, t] = preprocess_numerical(values, labels)
% PREPROCESS_NUMERICAL  Binarise a column at the first of its values with the highest gain ratio.
candidates = unique(values);
ratios = NaN(size(candidates));
before = H(get_prob_vect(labels));
for n = 1:numel(candidates)
    sides = binarise(values, candidates(n));
    shares = get_prob_vect(sides);
    if numel(shares) == 2
        below = H(get_prob_vect(labels(sides == 0)));
        above = H(get_prob_vect(labels(sides == 1)));
        ratios(n) = (before - (shares(1) * below + shares(2) * above)) / H(shares);
    end
end
[~, winner] = max(ratios);
t = candidates(winner);
values = binarise(values, t);
end
