"""Arguments and printing. Each command is a thin layer over a function of the package."""
