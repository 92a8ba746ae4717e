"""The social map: kernel PCA over personal and shared spaces."""

from hri_social_nav.social_map.model import SocialMap
from hri_social_nav.social_map.settings import PaperSettings, Settings

__all__ = ['PaperSettings', 'Settings', 'SocialMap']
