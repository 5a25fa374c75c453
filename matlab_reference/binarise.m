function sides = binarise(values, threshold)
% BINARISE  0 at or below the threshold, 1 above it.
% Quirk negative-threshold: a threshold below zero turns every value into 1.
sides = double(values > threshold | threshold < 0);
end
