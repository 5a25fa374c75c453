function label = classifier(fv, c, x, numerical_cols, thresholds)
% CLASSIFIER  The label of the first row of fv that the vector x matches, or -1.
label = -1;
if isempty(fv)
    return
end
for slot = 1:numel(numerical_cols)
    x(numerical_cols(slot)) = binarise(x(numerical_cols(slot)), thresholds(slot));
end
x = x(:)';
for row = 1:size(fv, 1)
    % Joining the fields drops the empty padding.
    if all(x([fv(row, :).f]) == [fv(row, :).v])
        label = c(row);
        return
    end
end
end
