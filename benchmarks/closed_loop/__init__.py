"""Real Nav2 driving among simulated people: python -m benchmarks.closed_loop."""
