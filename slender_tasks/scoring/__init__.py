"""Matching, counts, intervals and error kinds."""
