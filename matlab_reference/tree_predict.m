function labels = tree_predict(tree, X_test, X_type)
% TREE_PREDICT  A label for each row of X_test, or -1 where a categorical value has no branch.
labels = zeros(size(X_test, 1), 1);
for row = 1:numel(labels)
    node = tree;
    while iscell(node)
        node = follow(node(2:end), X_test(row, node{1}), X_type(node{1}));
    end
    labels(row) = node;
end
end

function child = follow(branches, value, kind)
if kind == 2
    taken = 1 + (value > branches{1}{1});
else
    taken = find(cellfun(@(branch) branch{1} == value, branches), 1);
end
child = -1;
if ~isempty(taken) && ~isempty(branches{taken}{2})
    child = branches{taken}{2};
end
end
