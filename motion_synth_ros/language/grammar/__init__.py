"""From a text to clauses, each read by itself."""
