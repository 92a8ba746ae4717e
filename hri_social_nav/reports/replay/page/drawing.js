// The two canvases. Frames are as reports/timeline.py writes them: centimetres from an origin.

const TRAIL_SECONDS = 4;
const STRIP_METRES = 5;

function colours() {
  const style = getComputedStyle(document.documentElement);
  return (name) => style.getPropertyValue(`--${name}`);
}

function blankCanvas(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = canvas.getContext('2d');
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { lineCap: 'round', lineJoin: 'round', font: '12px system-ui, sans-serif' });
  return pen;
}

/** The index of the last row that starts at or before `t`, or 0. */
function indexAt(rows, t) {
  let [low, high] = [0, rows.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (rows[middle][0] <= t) low = middle; else high = middle - 1;
  }
  return low;
}

function unpack([, , robot, people]) {
  const body = ([x, y, degrees]) => ({ x: x / 100, y: y / 100, degrees });
  return {
    robot: robot && body(robot),
    people: new Map(people.map(([id, group, ...pose]) => [id, { ...body(pose), group }])),
  };
}

/** Who is where at `t`: between two frames on a straight line, and nobody in a silence. */
function instantAt(track, t) {
  if (!track.frames.length) return { robot: null, people: new Map() };
  const index = indexAt(track.frames, t);
  const [before, after] = [track.frames[index], track.frames[index + 1]];
  const now = unpack(before);
  if (after && after[0] - before[0] <= track.silence) {
    const next = unpack(after);
    const share = Math.max(0, (t - before[0]) / (after[0] - before[0]));
    const move = (body, to) => body && to && Object.assign(body, {
      x: body.x + share * (to.x - body.x), y: body.y + share * (to.y - body.y),
    });
    move(now.robot, next.robot);
    now.people.forEach((body, id) => move(body, next.people.get(id)));
  } else if (t - before[0] > track.silence) {
    return { robot: null, people: new Map() };
  }
  return now;
}

function centreOf(bodies) {
  const mean = (axis) => bodies.reduce((sum, body) => sum + body[axis], 0) / bodies.length;
  return { x: mean('x'), y: mean('y') };
}

class Painter {
  constructor(canvas, camera) {
    this.pen = blankCanvas(canvas);
    this.colour = colours();
    [this.width, this.height, this.camera] = [canvas.clientWidth, canvas.clientHeight, camera];
  }

  pixel({ x, y }) {
    const { camera } = this;
    return [this.width / 2 + (x - camera.x) * camera.scale, this.height / 2 - (y - camera.y) * camera.scale];
  }

  begin(colour, alpha, lineWidth = 1) {
    const style = this.colour(colour);
    Object.assign(this.pen, { strokeStyle: style, fillStyle: style, globalAlpha: alpha, lineWidth });
    this.pen.beginPath();
  }

  line(points, colour, alpha, lineWidth) {
    this.begin(colour, alpha, lineWidth);
    points.forEach((point) => this.pen.lineTo(...this.pixel(point)));
    this.pen.stroke();
  }

  grid() {
    const { camera } = this;
    const step = 10 ** Math.ceil(Math.log10(16 / camera.scale));
    const reach = Math.ceil(Math.max(this.width, this.height) / camera.scale / step / 2) + 1;
    for (let index = -reach; index <= reach; index++) {
      const [x, y] = [camera.x, camera.y].map((value) => (Math.round(value / step) + index) * step);
      this.line([-1, 1].map((side) => ({ x, y: camera.y + side * reach * step })), 'line', 0.7, 1);
      this.line([-1, 1].map((side) => ({ x: camera.x + side * reach * step, y })), 'line', 0.7, 1);
    }
    this.begin('quiet', 1);
    this.pen.fillText(`grid ${step} m`, 8, this.height - 8);
  }

  /** Zones are kept less often than people, so each follows its members until the next. */
  zones(track, t, people) {
    const index = indexAt(track.zones, t + track.zone_period / 2);
    const [time, zones] = track.zones[index] ?? [];
    if (!zones || t - time > track.zone_period + track.silence) return;
    for (const [members, places, ...outlines] of zones) {
      const anchors = members.flatMap((id, at) => (people.has(id) ? [{
        x: people.get(id).x - places[2 * at] / 100, y: people.get(id).y - places[2 * at + 1] / 100,
      }] : []));
      if (!anchors.length) continue;
      const centre = centreOf(anchors);
      this.begin('zone', 0.14);
      for (const outline of outlines) {
        for (let at = 0; at < outline.length; at += 2) {
          const point = { x: centre.x + outline[at] / 100, y: centre.y + outline[at + 1] / 100 };
          this.pen[at ? 'lineTo' : 'moveTo'](...this.pixel(point));
        }
        this.pen.closePath();
      }
      this.pen.fill('evenodd');
      this.pen.globalAlpha = 0.6;
      this.pen.stroke();
    }
  }

  trails(track, t, now, verdicts) {
    const rows = track.frames.slice(indexAt(track.frames, t - TRAIL_SECONDS), indexAt(track.frames, t) + 1);
    const past = [...rows.filter((row) => row[0] >= t - TRAIL_SECONDS).map(unpack), now];
    for (const id of now.people.keys()) {
      const points = past.map((frame) => frame.people.get(id)).filter(Boolean);
      this.line(points, verdicts.get(id) ?? 'person', verdicts.has(id) ? 0.9 : 0.35, 2);
    }
    this.line(past.map((frame) => frame.robot).filter(Boolean), 'robot', 0.4, 2);
  }

  groups(people) {
    const groups = new Map();
    for (const body of people.values()) {
      if (body.group !== null) groups.set(body.group, [...groups.get(body.group) ?? [], body]);
    }
    for (const members of groups.values()) {
      const centre = centreOf(members);
      this.line(members.flatMap((body) => [centre, body]), 'group', 0.3, 0.8 * this.camera.scale);
    }
  }

  body(body, metres, colour, label, chosen) {
    const [x, y] = this.pixel(body);
    const radius = Math.max(3, metres * this.camera.scale);
    this.begin(colour, 1, 2);
    this.pen.arc(x, y, radius, 0, 2 * Math.PI);
    this.pen.fill();
    if (chosen) {
      this.pen.beginPath();
      this.pen.arc(x, y, radius + 5, 0, 2 * Math.PI);
      this.pen.stroke();
    }
    if (body.degrees !== null) {
      const angle = -body.degrees * Math.PI / 180;
      this.begin('card', 1, Math.max(1, radius / 4));
      this.pen.moveTo(x, y);
      this.pen.lineTo(x + 0.8 * radius * Math.cos(angle), y + 0.8 * radius * Math.sin(angle));
      this.pen.stroke();
    }
    if (chosen || this.camera.scale > 12) {
      this.begin('ink', 1);
      this.pen.fillText(label.slice(0, 24), x + radius + 4, y - radius);
    }
  }
}

/** The nearest person's distance over the scene, above a band of the encounters. */
function drawStrip(canvas, track, scene) {
  const pen = blankCanvas(canvas);
  const colour = colours();
  const [width, height] = [canvas.clientWidth, canvas.clientHeight - 12];
  const column = (t) => t / Math.max(scene.end_t - scene.start_t, 1e-9) * width;
  const nearest = new Array(Math.ceil(width) + 1).fill(STRIP_METRES);
  track.frames.forEach(([t, distance], index) => {
    const until = Math.min(track.frames[index + 1]?.[0] ?? t, t + track.silence);
    for (let x = Math.floor(column(t)); x <= column(until); x++) {
      if (distance !== null) nearest[x] = Math.min(nearest[x], distance / 100);
    }
  });
  pen.fillStyle = colour('page');
  pen.fillRect(0, 0, width, height);
  Object.assign(pen, { fillStyle: colour('person'), globalAlpha: 0.35 });
  nearest.forEach((metres, x) => pen.fillRect(x, height, 1, height * (metres / STRIP_METRES - 1)));
  Object.assign(pen, { fillStyle: colour('ink'), globalAlpha: 1, font: '10px system-ui, sans-serif' });
  pen.fillText('0 m', 3, 10);
  pen.fillText(`${STRIP_METRES} m to the nearest person`, 3, height - 3);
  for (const verdict of ['inconclusive', 'satisfied', 'violated']) {
    pen.fillStyle = colour(verdict);
    for (const { start_t, end_t } of scene.encounters.filter((each) => each.verdict === verdict)) {
      pen.fillRect(column(start_t - scene.start_t), height + 3, Math.max(2, column(end_t - start_t)), 8);
    }
  }
}
