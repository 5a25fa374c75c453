function [fv, c, thresholds] = construct_tree(ds, labels, fv, c, k, path, common_c_parent, used_cols, numerical_cols, thresholds)
% CONSTRUCT_TREE  Grow a table of root-to-leaf paths, with the coursework's quirks. Start it with
%   construct_tree(ds, labels, [], [], 1, [], mode(labels), [], numerical_cols, [])
% No branch is ever empty, so k and common_c_parent have no effect on the result.
is_free = true(1, size(ds, 2));
is_free(used_cols) = false;
uncertainty = H(get_prob_vect(labels));

if uncertainty == 0 || ~any(is_free)
    % Quirk first-label: the first row speaks for a mixed leaf.
    c(end + 1, 1) = double(labels(1));
    % Quirk root-leaf: the root's path has no steps, so it adds no row.
    fv = with_row(fv, path);
    return
end

% Quirk used-column: these zeros stay for the used columns, and compete.
ratios = zeros(size(is_free));
branch_values = ds;
for column = find(is_free)
    slot = find(numerical_cols == column);
    if ~isempty(slot)
        % Quirk shared-threshold: each node that scores the column overwrites its one slot.
        [branch_values(:, column), thresholds(slot)] = preprocess_numerical(ds(:, column), labels);
    end
    ratios(column) = indexed_ratio(branch_values(:, column), labels, uncertainty);
end

[~, winner] = max(ratios);
branches = unique(branch_values(:, winner));
if ~is_free(winner) && isscalar(branches)
    error('construct_tree:endless', 'used-column: column %d wins again with one value, so the recursion never ends', winner);
end
for n = 1:numel(branches)
    inside = branch_values(:, winner) == branches(n);
    longer = [path, struct('v', branches(n), 'f', winner)];
    [fv, c, thresholds] = construct_tree(ds(inside, :), labels(inside), fv, c, k + 1, longer, ...
        common_c_parent, [used_cols, winner], numerical_cols, thresholds);
end
end

function ratio = indexed_ratio(values, labels, uncertainty)
shares = get_prob_vect(values);
remaining = 0;
for n = 1:numel(shares)
    % Quirk value-as-index: the n-th share meets the rows whose value is n.
    remaining = remaining + shares(n) * H(get_prob_vect(labels(values == n)));
end
ratio = (uncertainty - remaining) / H(shares);
end

function fv = with_row(fv, path)
% Quirk padding, repaired: assigning by row and column lets the array grow in both directions.
if isempty(fv)
    fv = path;
else
    fv(end + 1, 1:numel(path)) = path;
end
end
