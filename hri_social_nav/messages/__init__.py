"""Tracker messages turned into people, the same way live and from bags."""
