"""Choose a bag's topics, or list the candidates."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from hri_social_nav.errors import InputError
from hri_social_nav.messages.adapters import ID_LIST, short_name, supports

if TYPE_CHECKING:
    from hri_social_nav.files.bags.reader import Topic

_TF_TYPES = ('tf2_msgs/TFMessage', 'tf/tfMessage')
_LISTED = 12


def people_candidates(topics: Mapping[str, Topic]) -> list[str]:
    """The topics that may hold people, the likeliest first."""
    ranks = {name: _rank(name, topic) for name, topic in topics.items()}
    return sorted((name for name in ranks if ranks[name]), key=ranks.__getitem__)


def people_topics(topics: Mapping[str, Topic], wanted: Sequence[str]) -> tuple[str, ...]:
    """The topics asked for, or else the bag's one tracker."""
    candidates = people_candidates(topics)
    if wanted:
        chosen = tuple(dict.fromkeys(_existing(topics, name, candidates) for name in wanted))
        for name in chosen:
            if not supports(topics[name].type_name):
                raise InputError(
                    f'{name} is {topics[name].type_name}, from which people cannot be read. '
                    f'Candidates: {describe(topics, candidates)}.'
                )
        return chosen
    if not candidates:
        raise InputError(
            f'has no messages of tracked people. Its topics: {describe(topics, topics)}. '
            "Record the tracker's topic too."
        )
    first = _rank(candidates[0], topics[candidates[0]])
    best = tuple(name for name in candidates if _rank(name, topics[name]) == first)
    if len(best) > 1:
        raise InputError(
            f'has several topics that may hold people: {describe(topics, candidates)}. '
            'Choose with --topic, once for each tracker.'
        )
    return best


def tf_topics(topics: Mapping[str, Topic], people: str, wanted: str) -> list[str]:
    """Those of the people's namespace and above it, or else the only ones."""
    names = [name for name, topic in topics.items() if short_name(topic.type_name) in _TF_TYPES]
    if wanted:
        wanted = _existing(topics, wanted, names).removesuffix('_static')
        return [name for name in names if name.removesuffix('_static') == wanted]
    names = [name for name in names if name.rpartition('/')[2] in ('tf', 'tf_static')]
    own = [name for name in names if people.startswith(name.rpartition('/')[0] + '/')]
    if not own and len({name.rpartition('/')[0] for name in names}) > 1:
        raise InputError(f'has several TF trees: {", ".join(names)}. Choose with --tf-topic.')
    return own or names


def odometry_topic(topics: Mapping[str, Topic], wanted: str) -> str:
    """The robot's odometry; empty if there is none."""
    names = [
        name
        for name, topic in topics.items()
        if short_name(topic.type_name) == 'nav_msgs/Odometry' and topic.messages
    ]
    if wanted:
        return _existing({name: topics[name] for name in names}, wanted, names)
    if len(names) > 1 and '/odom' not in names:
        raise InputError(
            f'has the robot in no TF, but in several topics: {", ".join(names)}. '
            'Choose with --odom-topic.'
        )
    return '/odom' if '/odom' in names else ''.join(names)


def describe(topics: Mapping[str, Topic], names: Iterable[str]) -> str:
    """Some topics with their types and counts, in one line."""
    words = [f'{name} ({topics[name].messages} {topics[name].type_name})' for name in names]
    more = f' and {len(words) - _LISTED} more' if len(words) > _LISTED else ''
    return ', '.join(words[:_LISTED]) + more or 'none'


def _existing(topics: Mapping[str, Topic], name: str, candidates: Sequence[str]) -> str:
    for spelling in (name, f'/{name}'):
        if spelling in topics:
            return spelling
    raise InputError(f'has no such topic as {name}. Candidates: {describe(topics, candidates)}.')


def _rank(name: str, topic: Topic) -> int:
    """From 1, surely the tracker, upwards. 0 is no candidate."""
    kind = short_name(topic.type_name)
    if not topic.messages or not supports(kind) or 'particle' in name:
        return 0
    if kind == ID_LIST:
        lists = {'persons/tracked': 2, 'bodies/tracked': 3, 'faces/tracked': 5}
        return lists.get('/'.join(name.split('/')[-2:]), 0)
    if name == '/people':
        return 1
    return 4 if kind == 'geometry_msgs/PoseArray' else 2
