"""The YAML file that holds formulas. Reading it builds plain data only."""

from __future__ import annotations

import unicodedata
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import yaml

from hri_social_nav import limits
from hri_social_nav.encounters.model import FormulaSet, NamedFormula
from hri_social_nav.encounters.signals import Approach, Signal, Walk
from hri_social_nav.errors import InputError, naming
from hri_social_nav.output import replacing
from hri_social_nav.stl import codec
from hri_social_nav.stl.fields import describe, fields, number, text
from hri_social_nav.stl.formula import Formula, dimension

VERSION = 1
BUNDLED = ('default', 'head_on', 'crossing', 'linard2021')

_FOLDER = Path(__file__).with_name('bundled')
_SIGNALS: dict[str, type[Signal]] = {'approach': Approach, 'walk': Walk}
_UNITS = {'approach': 'metres of approach', 'walk': 'seconds'}


def load_formulas(name_or_path: str | Path) -> FormulaSet:
    """Read a formula file, or the bundled formulas of that name."""
    if name_or_path in ('head_on', 'crossing'):
        both = load_formulas('default')
        return replace(both, formulas=tuple(f for f in both.formulas if f.name == name_or_path))
    path = _FOLDER / f'{name_or_path}.yaml' if name_or_path in BUNDLED else Path(name_or_path)
    with naming(str(name_or_path)):
        return _decode(_parse(_read(path)))


def save_formulas(formulas: FormulaSet, path: Path) -> None:
    """Write a file that `load_formulas` reads back exactly."""
    signal = formulas.signal
    document = {
        'version': VERSION,
        'description': formulas.description,
        'signal': {'kind': signal.kind, **asdict(signal), 'channels': list(signal.channels)},
        'formulas': [
            {'name': each.name, 'approach_angle': each.approach_angle, **codec.encode(each.formula)}
            | ({'warning': codec.encode(each.warning)} if each.warning else {})
            for each in formulas.formulas
        ],
    }
    header = (
        '# Formulas for hri_social_nav. To read them in words: hri-social-nav show FILE\n'
        f'# Lengths are in metres, and sample_period is in {_UNITS[signal.kind]}.\n'
    )
    body = yaml.safe_dump(
        document, sort_keys=False, default_flow_style=None, allow_unicode=True, width=96
    )
    content = (header + body).encode(errors='replace')
    with naming(f'{path}: would not load again'):
        _decode(_parse(content))
    with replacing(path) as draft:
        draft.write_bytes(content)


def _read(path: Path) -> bytes:
    try:
        path = path.expanduser()
        if not path.is_file():
            raise InputError(f'no such file. Give a formula file, or one of {", ".join(BUNDLED)}.')
        with path.open('rb') as stream:
            return stream.read(limits.MAX_FORMULA_BYTES + 1)
    except (OSError, RuntimeError) as error:
        raise InputError(f'cannot be read ({error}). Check the path and its permissions.') from None


class _Loader(yaml.CSafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """Refuse repeated keys, which lose a clause, and merges, which can grow without end."""
        seen = set()
        for key, _ in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode) or key.value == '<<':
                raise InputError(f'line {line}: a key must be a plain word. Spell the entry out.')
            if key.value in seen:
                raise InputError(f'line {line}: {describe(key.value)} is given twice. Keep one.')
            seen.add(key.value)
        return super().construct_mapping(node, deep)


def _parse(content: bytes) -> object:
    if len(content) > limits.MAX_FORMULA_BYTES:
        raise InputError(f'is over {limits.MAX_FORMULA_BYTES:,} bytes. Is it a formula file?')
    try:
        _check_shape(content)
        return yaml.load(content, _Loader)
    except InputError:
        raise
    except (yaml.YAMLError, ValueError) as error:
        cause = ' '.join(str(error).replace('in "<byte string>", ', 'at ').split())
        raise InputError(f'is not valid YAML in UTF-8: {cause[:300]}. Mend it there.') from None


def _check_shape(content: bytes) -> None:
    """Refuse what would exhaust the loader's stack, time or memory, before anything is built."""
    depth = 0
    event: Any
    for count, event in enumerate(yaml.parse(content, _Loader)):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > limits.MAX_YAML_DEPTH:
            fault = f'nested more than {limits.MAX_YAML_DEPTH} deep. Name parts under "where"'
        elif count > limits.MAX_YAML_ITEMS:
            fault = f'more than {limits.MAX_YAML_ITEMS:,} items. Simplify the formula'
        elif len(getattr(event, 'value', '')) > limits.MAX_YAML_TEXT:
            fault = f'a value of over {limits.MAX_YAML_TEXT:,} characters. Is it a formula file?'
        elif getattr(event, 'tag', None):
            fault = 'tags (!) are not allowed. Remove it'
        else:
            continue
        raise InputError(f'line {event.start_mark.line + 1}: {fault}')


def _decode(document: object) -> FormulaSet:
    if not isinstance(document, dict) or 'version' not in document:
        raise InputError('is not a formula file: "version" is missing. Make one with "learn".')
    if number(document['version'], 'version') != VERSION:
        raise InputError(
            f'has version {describe(document["version"])}, and this release reads {VERSION}. '
            'Update hri_social_nav.'
        )
    top = fields(document, ('version', 'signal', 'formulas'), ('description',))
    with naming('signal'):
        signal = _decode_signal(top['signal'])
    entries = top['formulas']
    if not isinstance(entries, list) or not 1 <= len(entries) <= limits.MAX_FORMULAS:
        raise InputError(f'"formulas" must be a list of 1 to {limits.MAX_FORMULAS} formulas.')
    formulas = []
    for position, entry in enumerate(entries, 1):
        with naming(f'formulas[{position}]'):
            formulas.append(_decode_formula(entry, signal))
    for key in ('name', 'approach_angle'):
        if len({getattr(each, key) for each in formulas}) < len(formulas):
            raise InputError(f'two formulas have the same "{key}". Give each its own.')
    return FormulaSet(signal, tuple(formulas), _words(top, 'description'))


def _decode_signal(entry: object) -> Signal:
    found = fields(entry, ('kind', 'sample_period', 'start_distance', 'channels'))
    kind = text(found, 'kind').lower()
    if kind not in _SIGNALS:
        raise InputError(f'"kind" is {describe(kind)}. Give {" or ".join(_SIGNALS)}.')
    period, start = (number(found[key], key) for key in ('sample_period', 'start_distance'))
    channels = found['channels']
    return _SIGNALS[kind](period, start, tuple(channels) if isinstance(channels, list) else ())


def _decode_formula(entry: object, signal: Signal) -> NamedFormula:
    found = fields(entry, ('name', 'require'), ('approach_angle', 'where', 'warning'))
    angle = number(found.get('approach_angle', 0), 'approach_angle')
    if not 0 <= angle <= 180:
        raise InputError(f'"approach_angle" is {angle:g}. Give 0 to 180 degrees.')
    formula = _decode_logic({k: found[k] for k in ('require', 'where') if k in found}, signal)
    with naming('warning'):
        warning = _decode_logic(found['warning'], signal) if 'warning' in found else None
    name = _words(found, 'name')
    if not 1 <= len(name) <= limits.MAX_LABEL_LENGTH:
        raise InputError(
            f'"name" needs at least 1 and at most {limits.MAX_LABEL_LENGTH} characters.'
        )
    return NamedFormula(name, formula, angle, warning)


def _decode_logic(entry: object, signal: Signal) -> Formula:
    formula = codec.decode(entry)
    if dimension(formula) not in (0, len(signal.channels)):
        raise InputError(
            f'the means have {dimension(formula)} numbers, but the signal is '
            f'({", ".join(signal.channels)}). Give one number for each, with decimal points.'
        )
    return formula


def _words(found: dict[Any, Any], key: str) -> str:
    words = ' '.join(text(found, key).split())
    if any(unicodedata.category(each) == 'Cc' for each in words):
        raise InputError(f'"{key}" has control characters. Remove them.')
    return words
