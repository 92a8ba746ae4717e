"""Sizes past which input is refused at once. All are far above real use."""

MAX_PEOPLE = 5_000
MAX_GRID_CELLS = 100_000_000
