"""Track tables and bags turned into scenes."""

from hri_social_nav.files.options import BagOptions
from hri_social_nav.files.source import open_recording, read_scenes, survey_bag

__all__ = ['BagOptions', 'open_recording', 'read_scenes', 'survey_bag']
