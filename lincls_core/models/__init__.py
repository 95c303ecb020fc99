"""One algorithm a file. `fit` checks its input and calls `_fit`, which runs the formulas."""
