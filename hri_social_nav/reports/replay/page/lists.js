// Tiles, lists and tables. Text from the input only ever goes in as text nodes.

const PAGE = 100;
const METRICS = {
  closest_distance: ['m', 'least distance between the centres of the robot and a person'],
  minimum_distance_to_people: ['m', 'the same, between their bodies'],
  avg_distance_to_closest_person: ['m', 'mean gap to the nearest body'],
  intimate_space_intrusions: ['%', 'of the time, that gap is under 0.45 m'],
  personal_space_intrusions: ['%', '0.45 to 1.2 m'],
  social_space_intrusions: ['%', '1.2 to 3.6 m'],
  group_intimate_space_intrusions: ['%', 'of the time, the gap to a group’s centre is under 0.45 m'],
  group_personal_space_intrusions: ['%', '0.45 to 1.2 m'],
  group_social_space_intrusions: ['%', '1.2 to 3.6 m'],
  contacts: ['', 'times that the bodies touched'],
  path_length: ['m', 'driven by the robot'],
  time_not_moving: ['s', 'with the robot under 0.01 m/s'],
  avg_robot_linear_speed: ['m/s', 'the robot’s mean speed'],
};

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

const badge = (word) => element('span', `badge ${word}`, word);
const tableRow = (tag, cells) => element('tr', '', ...cells.map((cell) => element(tag, '', cell)));

function quantity(value, unit = '') {
  return value === null ? '–' : `${unit ? value.toFixed(unit === '%' ? 1 : 2) : value} ${unit}`.trim();
}

const listOf = (key, describe) => figures.scenes.flatMap((scene, index) => scene[key].map((item) => {
  const since = (t) => clock(t - scene.start_t);
  const row = describe(item, since);
  const place = figures.scenes.length > 1 ? [`scene ${scene.name}`] : [];
  const details = [...place, `${since(item.start_t)} to ${since(item.end_t)}`, ...row.details];
  return { ...row, index, details: details.filter(Boolean).join(' · ') };
}));

const lists = {
  Encounters: listOf('encounters', (each, since) => ({
    ids: [each.id],
    word: each.verdict,
    text: each.reason,
    stamp: each.alarm_t ?? each.closest_t,
    details: [
      each.formula,
      `closest ${quantity(each.closest_distance, 'm')}`,
      each.robustness !== null && `robustness ${Number(each.robustness.toPrecision(2))}`,
      each.alarm_t !== null && `alarm at ${since(each.alarm_t)}`,
    ],
  })),
  Intrusions: listOf('intrusions', (each) => ({
    ids: [each.id],
    word: each.level,
    stamp: each.closest_t,
    details: [`closest ${quantity(each.distance, 'm')}`],
  })),
  Groups: listOf('groups', (each) => ({
    ids: each.members,
    word: 'group',
    stamp: (each.start_t + each.end_t) / 2,
    details: [`number ${each.number}`],
  })),
};

function listRow({ ids, word, text = '', details, index, stamp }) {
  const row = element('button', 'row', element('strong', '', ids.join(', ')), badge(word),
    element('span', '', text), element('span', 'quiet', details));
  row.onclick = () => {
    byId('rows').querySelector('[aria-current]')?.removeAttribute('aria-current');
    row.ariaCurrent = true;
    jump(index, stamp, ids);
  };
  return row;
}

function appendRows(items) {
  byId('rows').append(...items.slice(0, PAGE).map(listRow));
  if (items.length > PAGE) {
    const more = element('button', 'row quiet', `${items.length - PAGE} more`);
    more.onclick = () => { more.remove(); appendRows(items.slice(PAGE)); };
    byId('rows').append(more);
  }
}

function showList(name) {
  for (const tab of byId('tabs').children) tab.ariaSelected = tab.value === name;
  const wanted = byId('filter').value.toLowerCase();
  const items = lists[name].filter(({ ids, word, text, details }) => (
    [...ids, word, text, details].join(' ').toLowerCase().includes(wanted)
  ));
  byId('rows').replaceChildren(items.length ? '' : element('p', 'quiet', 'None.'));
  appendRows(items);
  byId('filter').oninput = () => showList(name);
}

function showSummary({ summary, metrics, thresholds, passed, formula }) {
  const tile = (value, label, tone = '') => element('div', `card ${tone}`,
    element('strong', '', value), element('span', 'quiet', label));
  byId('facts').textContent = [
    `lasts ${clock(summary.duration)}`, `${summary.people} people`, `${summary.groups} groups`,
    `${summary.frames} frames`, `formula ${formula}`,
  ].join(' · ');
  byId('notice').hidden = metrics.path_length !== null;
  byId('tiles').append(
    tile(`${summary.satisfied} of ${summary.encounters}`, 'encounters satisfied'),
    tile(summary.violated, 'violated', summary.violated ? 'violated' : ''),
    tile(summary.alarms, 'alarms'),
    tile(quantity(metrics.closest_distance, 'm'), 'closest distance'),
    tile(quantity(metrics.intimate_space_intrusions, '%'), 'in intimate space'),
    tile(quantity(metrics.personal_space_intrusions, '%'), 'in personal space'),
  );
  byId('metrics').append(
    tableRow('th', ['Name', 'Whole input', 'Meaning']),
    ...Object.entries(METRICS).map(([name, [unit, meaning]]) => (
      tableRow('td', [name, quantity(metrics[name], unit), meaning])
    )),
  );
  if (!thresholds.length) return;
  const outcome = (isPassed) => (isPassed ? 'passed' : 'failed');
  Object.assign(byId('outcome'), {
    hidden: false, className: `badge ${outcome(passed)}`, textContent: outcome(passed),
  });
  byId('limits').hidden = false;
  byId('thresholds').append(
    tableRow('th', ['Option', 'Limit', 'Measured', '']),
    ...thresholds.map((each) => (
      tableRow('td', [each.option, each.limit, Number(each.value.toFixed(3)), badge(outcome(each.passed))])
    )),
  );
}

for (const [name, items] of Object.entries(lists)) {
  const tab = element('button', '', `${name} ${items.length}`);
  byId('tabs').append(Object.assign(tab, { role: 'tab', value: name, onclick: () => showList(name) }));
}
showSummary(figures);
showList(Object.keys(lists).find((name) => lists[name].length) ?? 'Encounters');
showScene(0);
