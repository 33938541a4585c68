"""The prompt's template and the choice of its examples."""
