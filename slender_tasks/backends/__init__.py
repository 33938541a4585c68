"""A module for each way to reach a model, and the table that names them."""
