"""What an answer may be while it is generated."""
