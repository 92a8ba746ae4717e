"""Who is with whom: judged from facing, shared motion and the past."""

from hri_social_nav.groups.tracker import Grouping, GroupTracker

__all__ = ['GroupTracker', 'Grouping']
