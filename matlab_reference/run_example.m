% The coursework's eight-row example, through both programs.
ds = [30 30 30 30 60 60 60 60; 0 0 1 1 0 0 1 1; 10 70 20 80 40 60 50 60]';
labels = [0 0 0 1 0 1 0 1]';
numerical_cols = [1 3];
X_type = [2 1 2];
query = [90 1 10];

[fv, c, thresholds] = construct_tree(ds, labels, [], [], 1, [], mode(labels), [], numerical_cols, []);
for row = 1:size(fv, 1)
    fprintf('%-18s -> %d\n', sprintf('(%d,%g) ', [fv(row, :).f; fv(row, :).v]), c(row));
end
fprintf('thresholds = %s\n', mat2str(thresholds));
fprintf('classifier:   %s -> %d\n', mat2str(query), classifier(fv, c, query, numerical_cols, thresholds));

tree = tree_fit(ds, X_type, labels);
fprintf('tree_predict: %s -> %d\n', mat2str(query), tree_predict(tree, query, X_type));
