"""Track tables and bags turned into scenes."""
