"""Pictures, metrics and the replay report."""
