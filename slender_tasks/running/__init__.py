"""From rows to saved answers: the runner, the journal, grids and extraction."""
