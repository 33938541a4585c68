"""Files to rows: readers, downloads and the dataset definitions."""
