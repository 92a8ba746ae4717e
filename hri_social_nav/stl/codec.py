"""Formulas to and from plain dictionaries and lists, laid out for people to read as YAML.

    require:
      all:
      - c1
      - any:
        - {name: passes left, share: 0.4, require: c2}
        - {name: passes right, share: 0.6, require: c3}
    where:
      c1: {label: sets off, steps: [1, 10], mean: [0, 1], covariance: [[1, 0], [0, 1]], epsilon: .4}

A part is `true`, a clause, `all`, `any`, or the name of a part under `where`. A part with a name
is read once however often it is used, and so is a YAML alias.
"""

from __future__ import annotations

from collections import Counter
from typing import Any

from hri_social_nav import limits
from hri_social_nav.errors import InputError, naming
from hri_social_nav.stl.fields import describe, fields, number, text
from hri_social_nav.stl.formula import (
    TRUE,
    And,
    Eventually,
    Formula,
    Or,
    Predicate,
    check_depth,
    check_operands,
    dimension,
    parts,
)

_DEEPEST_INLINE = 4
_CLAUSE_KEYS = ('steps', 'mean', 'covariance', 'epsilon')


def encode(formula: Formula) -> dict[str, Any]:
    """Plain data from which `decode` gives the same formula back, to the last bit."""
    every = parts(formula)
    gates = [part for part in every if not isinstance(part, Eventually)]
    uses = Counter(child for gate in gates for child in gate.children)
    written: dict[Formula, Any] = {}
    nesting: dict[Formula, int] = {}
    named_clauses: dict[str, Any] = {}
    named_gates: dict[str, Any] = {}
    for part in every:
        if isinstance(part, Eventually):
            written[part] = name = f'c{len(named_clauses) + 1}'
            named_clauses[name] = _encode_clause(part)
            continue
        written[part] = _encode_gate(part, [written[child] for child in part.children])
        nesting[part] = 1 + max((nesting.get(child, 0) for child in part.children), default=0)
        if part.children and uses[part] and (uses[part] > 1 or nesting[part] >= _DEEPEST_INLINE):
            name = f'part{len(named_gates) + 1}'
            named_gates[name], written[part], nesting[part] = written[part], name, 0
    return {'require': written[formula], 'where': named_gates | named_clauses}


def _encode_clause(clause: Eventually) -> dict[str, Any]:
    return ({'label': str(clause.label)} if clause.label else {}) | {
        'steps': [int(clause.start), int(clause.end)],
        'mean': list(clause.predicate.mean),
        'covariance': [list(row) for row in clause.predicate.covariance],
        'epsilon': clause.predicate.epsilon,
    }


def _encode_gate(gate: And | Or, children: list[Any]) -> Any:
    if isinstance(gate, And):
        return {'all': children} if children else True
    branches = []
    for index, child in enumerate(children):
        notes: dict[str, Any] = {}
        if gate.names and gate.names[index]:
            notes['name'] = str(gate.names[index])
        if gate.shares:
            notes['share'] = gate.shares[index]
        branches.append(notes | {'require': child} if notes else child)
    return {'any': branches}


def decode(data: object) -> Formula:
    """The formula that plain data describes. An InputError says where a fault is and what to do."""
    with naming('formula'):
        top = fields(data, ('require',), ('where',))
        definitions = top.get('where') or {}
        if not isinstance(definitions, dict):
            raise InputError(f'"where" must map names to parts, not be {describe(definitions)}.')
    formula = _Reader(definitions).read(top['require'], 'require', 0)
    dimension(formula)
    return formula


class _Reader:
    def __init__(self, definitions: dict[Any, Any]) -> None:
        self._definitions = definitions
        self._read: dict[int, Formula | None] = {}  # by id of the data; None while being read
        self._operands = 0

    def read(self, data: object, place: str, depth: int) -> Formula:
        with naming(place):
            if isinstance(data, str):
                if data not in self._definitions:
                    raise InputError(f'{describe(data)} is not defined. Add it under "where".')
                data, place = self._definitions[data], f'where.{data[:40]}'
        if data is True:
            return TRUE
        if id(data) not in self._read:
            self._read[id(data)] = None
            if isinstance(data, dict) and ('all' in data or 'any' in data):
                self._read[id(data)] = self._read_gate(data, place, depth + 1)
            else:
                with naming(place):
                    self._read[id(data)] = _read_clause(data)
        part = self._read[id(data)]
        if part is None:
            raise InputError(f'{place}: contains itself. Break the loop.')
        return part

    def _read_gate(self, data: dict[Any, Any], place: str, depth: int) -> Formula:
        kind = 'all' if 'all' in data else 'any'
        check_depth(depth)
        with naming(place):
            items = fields(data, (kind,))[kind]
            if not isinstance(items, list):
                raise InputError(f'"{kind}" must be a list of parts, not {describe(items)}.')
        self._operands += len(items)
        check_operands(self._operands)
        children, shares, names = [], [], []
        for position, item in enumerate(items, 1):
            inner = f'{place[-120:]}.{kind}[{position}]'
            branch = {'require': item}
            with naming(inner):
                if kind == 'any' and isinstance(item, dict) and 'require' in item:
                    branch = fields(item, ('require',), ('name', 'share'))
                names.append(text(branch, 'name'))
                if 'share' in branch:
                    shares.append(number(branch['share'], 'share'))
            children.append(self.read(branch['require'], inner, depth))
        with naming(place):
            if kind == 'all':
                return And(children)
            return Or(children, shares or None, names if any(names) else None)


def _read_clause(data: object) -> Eventually:
    found = fields(data, _CLAUSE_KEYS, ('label',))
    steps = _numbers(found['steps'], 'steps')
    if len(steps) != 2 or not all(step.is_integer() for step in steps):
        raise InputError('"steps" must be two whole numbers, the first and the last step.')
    predicate = Predicate(
        _numbers(found['mean'], 'mean'),
        [_numbers(row, 'covariance') for row in _short_list(found['covariance'], 'covariance')],
        number(found['epsilon'], 'epsilon'),
    )
    return Eventually(int(steps[0]), int(steps[1]), predicate, text(found, 'label'))


def _short_list(data: object, key: str) -> list[Any]:
    if not isinstance(data, list):
        raise InputError(f'"{key}" needs a list in brackets, not {describe(data)}.')
    if len(data) > limits.MAX_SIGNAL_DIMENSION:
        raise InputError(
            f'"{key}" has {len(data):,} entries. Give at most {limits.MAX_SIGNAL_DIMENSION}.'
        )
    return data


def _numbers(data: object, key: str) -> list[float]:
    return [number(item, key) for item in _short_list(data, key)]
