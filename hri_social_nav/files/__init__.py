"""Track tables and bags turned into scenes."""

from hri_social_nav.files.source import read_scenes

__all__ = ['read_scenes']
