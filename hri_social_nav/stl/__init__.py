"""Signal temporal logic with probabilistic predicates."""
