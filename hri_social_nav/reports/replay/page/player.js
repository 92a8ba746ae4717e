// The scene's controls. Times here count from the start of the scene.

const byId = (id) => document.getElementById(id);
const figures = JSON.parse(byId('figures').textContent);
const timeline = JSON.parse(byId('timeline').textContent);
const camera = { x: 0, y: 0, scale: 40 };
const shown = { scene: null, track: null, t: 0, chosen: [], playing: null };
const CLOSE_UP_METRES = 12;

function clock(seconds) {
  const tenths = Math.round(seconds * 10);
  return `${Math.floor(tenths / 600)}:${(tenths % 600 / 10).toFixed(1).padStart(4, '0')}`;
}

function draw() {
  const { scene, track, t } = shown;
  const now = instantAt(track, t);
  if (byId('follow').checked && now.robot) [camera.x, camera.y] = [now.robot.x, now.robot.y];
  const stamp = scene.start_t + t;
  const running = scene.encounters.filter((each) => each.start_t <= stamp && stamp <= each.end_t + 1);
  const verdicts = new Map(running.map((each) => [each.id, each.verdict]));
  const painter = new Painter(byId('view'), camera);
  painter.grid();
  painter.zones(track, t, now.people);
  painter.groups(now.people);
  painter.trails(track, t, now, verdicts);
  if (now.robot) painter.body(now.robot, figures.robot_radius, 'robot', 'robot', false);
  for (const [id, body] of now.people) {
    painter.body(body, figures.person_radius, verdicts.get(id) ?? 'person', id, shown.chosen.includes(id));
  }
  byId('time').value = t;
  byId('clock').value = `${clock(t)} / ${clock(scene.end_t - scene.start_t)} · t = ${stamp.toFixed(2)}`;
  byId('present').textContent = `${now.people.size} present`;
}

function seek(t) {
  shown.t = Math.min(Math.max(t, 0), shown.scene.end_t - shown.scene.start_t);
  draw();
}

/** Show the whole scene, but for the farthest hundredth, which may be false detections. */
function fit() {
  const bodies = shown.track.frames.flatMap(([, , robot, people]) => [
    ...robot ? [robot] : [], ...people.map((person) => person.slice(2)),
  ]);
  const sides = [byId('view').clientWidth, byId('view').clientHeight];
  const scales = ['x', 'y'].map((axis, index) => {
    const values = Float64Array.from(bodies, (body) => body[index] / 100).sort();
    const cut = Math.floor(values.length / 100);
    const [low, high] = [values[cut] ?? 0, values.at(-1 - cut) ?? 0];
    camera[axis] = (low + high) / 2;
    return sides[index] / (high - low + 4);
  });
  camera.scale = Math.min(...scales, 80);
  byId('follow').checked = false;
}

function closeUp() {
  camera.scale = Math.max(camera.scale, byId('view').clientHeight / CLOSE_UP_METRES);
  byId('follow').checked = true;
}

const isTooSmall = () => camera.scale < 15;

function showScene(index) {
  Object.assign(shown, { scene: figures.scenes[index], track: timeline[index], chosen: [] });
  byId('scene').selectedIndex = index;
  byId('time').max = shown.scene.end_t - shown.scene.start_t;
  byId('sampling').textContent = `people sampled every ${shown.track.period} s at most, zones every ${shown.track.zone_period} s`;
  fit();
  if (isTooSmall() && shown.scene.metrics.path_length !== null) closeUp();
  drawStrip(byId('strip'), shown.track, shown.scene);
  seek(0);
}

/** Go to a stamp of a scene, and ring some people. */
function jump(index, stamp, ids) {
  if (shown.scene !== figures.scenes[index]) showScene(index);
  shown.chosen = ids;
  const t = stamp - shown.scene.start_t;
  const { people } = instantAt(shown.track, t);
  const bodies = ids.map((id) => people.get(id)).filter(Boolean);
  if (isTooSmall()) closeUp();
  const reach = byId('view').clientHeight / camera.scale / 2 - 1;
  const isAway = ({ x, y }) => Math.hypot(x - camera.x, y - camera.y) > reach;
  if (bodies.length && (byId('follow').checked || bodies.some(isAway))) {
    byId('follow').checked = false;
    Object.assign(camera, centreOf(bodies));
  }
  seek(t);
}

function togglePlay() {
  cancelAnimationFrame(shown.playing);
  const isAtEnd = () => shown.t >= shown.scene.end_t - shown.scene.start_t;
  let last = null;
  function step(now) {
    seek(shown.t + (now - (last ?? now)) / 1000 * byId('speed').value);
    last = now;
    if (isAtEnd()) togglePlay(); else shown.playing = requestAnimationFrame(step);
  }
  if (!shown.playing && isAtEnd()) shown.t = 0;
  shown.playing = shown.playing ? null : requestAnimationFrame(step);
  byId('play').textContent = shown.playing ? 'Pause' : 'Play';
}

function zoom(factor) {
  camera.scale = Math.min(Math.max(camera.scale * factor, 0.01), 400);
  draw();
}

figures.scenes.forEach((scene, index) => byId('scene').add(new Option(scene.name || index + 1)));
byId('scene-choice').hidden = figures.scenes.length < 2;
byId('scene').onchange = (event) => showScene(event.target.selectedIndex);
byId('time').oninput = (event) => seek(Number(event.target.value));
byId('time').onkeydown = (event) => {
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (direction) seek(shown.t + direction * (event.shiftKey ? 1 : 0.1));
  return !direction;
};
byId('strip').onclick = (event) => seek(event.offsetX / event.target.clientWidth * byId('time').max);
byId('play').onclick = togglePlay;
byId('follow').onchange = draw;
byId('fit').onclick = () => { fit(); draw(); };
byId('zoom-in').onclick = () => zoom(1.5);
byId('zoom-out').onclick = () => zoom(1 / 1.5);
byId('view').onwheel = (event) => {
  if (event.ctrlKey) zoom(Math.exp(-event.deltaY / 300));
  return !event.ctrlKey;
};
byId('view').onpointermove = (event) => {
  if (!event.buttons) return;
  byId('follow').checked = false;
  camera.x -= event.movementX / camera.scale;
  camera.y += event.movementY / camera.scale;
  draw();
};
onresize = matchMedia('(prefers-color-scheme: dark)').onchange = () => {
  drawStrip(byId('strip'), shown.track, shown.scene);
  draw();
};
