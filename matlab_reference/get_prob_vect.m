function shares = get_prob_vect(values)
% GET_PROB_VECT  The share of each distinct value, ascending, as a row. Empty for empty input.
distinct = unique(values(:));
shares = zeros(1, numel(distinct));
for n = 1:numel(distinct)
    shares(n) = nnz(values == distinct(n)) / numel(values);
end
end
