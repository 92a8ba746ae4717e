"""Formulas learned from example signals."""
