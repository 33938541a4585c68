"""Ways to write entities as an answer. A module holds all that is known of one format."""
