function pathtree_driver(program, with_predictions)
% Run one program on every case in ../cases.bin, and write a line of JSON for each to ../answers.jsonl.
% A case is its sizes (rows, columns, queries, numerical columns), then ds, labels, numerical_cols and the queries.
source = fopen('../cases.bin', 'r', 'ieee-le');
answers = fopen('../answers.jsonl', 'w');
sizes = fread(source, 4, 'double');
while numel(sizes) == 4
    ds = fread(source, sizes([1 2])', 'double');
    labels = fread(source, sizes(1), 'double');
    numerical_cols = fread(source, sizes(4), 'double')';
    queries = fread(source, sizes([3 2])', 'double');
    % An endless recursion then fails soon. A sound one uses up a column or a row at each level.
    max_recursion_depth(4 * sizes(2) + min(sizes(1), 200) + 16);
    line = '';
    try
        if strcmp(program, 'tree_fit')
            X_type = ones(1, sizes(2));
            X_type(numerical_cols) = 2;
            tree = tree_fit(ds, X_type, labels);
            line = ['"tree":' encode(tree) ','];
            if with_predictions
                line = [line '"predictions":' numbers(tree_predict(tree, queries, X_type)) ','];
            end
        else
            [fv, c, thresholds] = construct_tree(ds, labels, [], [], 1, [], mode(labels), [], numerical_cols, []);
            paths = arrayfun(@(row) numbers([fv(row, :).f; fv(row, :).v]), 1:size(fv, 1), 'UniformOutput', false);
            line = ['"fv":[' strjoin(paths, ',') '],"c":' numbers(c) ',"thresholds":' numbers(thresholds) ','];
            if with_predictions
                classify = @(row) classifier(fv, c, queries(row, :), numerical_cols, thresholds);
                line = [line '"predictions":' numbers(arrayfun(classify, 1:sizes(3))) ','];
            end
        end
        failure = '';
    catch problem
        failure = problem.message;
        if ~isempty(problem.stack) && isempty(strfind(problem.stack(1).name, 'pathtree_driver'))
            failure = strrep(sprintf('%s (in %s, line %d)', failure, problem.stack(1).name, problem.stack(1).line), ', line -1)', ')');
        end
    end
    % The message goes as bytes, so that it needs no escaping.
    fprintf(answers, '{%s"error":%s}\n', line, numbers(double(failure)));
    fflush(answers);
    sizes = fread(source, 4, 'double');
end
end

function text = encode(value)
if iscell(value)
    text = ['[' strjoin(cellfun(@encode, value(:)', 'UniformOutput', false), ',') ']'];
elseif isscalar(value)
    text = numbers(value)(2:end - 1);
else
    text = numbers(value);
end
end

function text = numbers(values)
text = '';
if ~isempty(values)
    text = strrep(sprintf('%.17g,', double(values)), 'Inf', 'Infinity')(1:end - 1);
end
text = ['[' regexprep(text, '\<NA\>', 'NaN') ']'];
end
