// Shared by the functions that these tests run in a page.
import { leafMap } from '../forest/scenes.ts';

export const OPTIONS = { adaptation: false, quality: 'low' };

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Counts the jobs that go to the light's workers, and those that have not ended. */
export function watchSolves() {
  const { postMessage } = Worker.prototype;
  const heard = new WeakSet();
  const solves = { started: 0, running: 0, stop: () => void (Worker.prototype.postMessage = postMessage) };
  Worker.prototype.postMessage = function (message, ...rest) {
    if (!heard.has(this)) this.addEventListener('message', ({ data }) => (solves.running -= +(data.progress === 1)));
    heard.add(this);
    if ('towardsSun' in message) [solves.started, solves.running] = [solves.started + 1, solves.running + 1];
    postMessage.call(this, message, ...rest);
  };
  return solves;
}

/** Runs a game's loop for at least this long, and at least 20 frames. Nothing calls `settled`, as no game does. */
export async function play(game, ms, step = (_frame) => {}) {
  const end = performance.now() + ms;
  for (let frame = 0; frame < 20 || performance.now() < end; frame++) {
    step(frame);
    game.render();
    await game.finish();
    await pause(8);
  }
}

/** Plays until no solve has run for longer than a moved thing takes to count as at rest, and the fade has ended. */
export async function playUntilIdle(game, solves, step) {
  for (let before, rounds = 0; before !== solves.started || solves.running; rounds++) {
    if (rounds > 40) throw new Error('The worker never came to rest.');
    before = solves.running ? undefined : solves.started;
    await play(game, solves.running ? 100 : 1500, step);
  }
}

/** A trunk and a crown of cards, as plain geometry with its foot at the origin. */
export function treeShapes(cards = 40, cardMetres = 2) {
  const crown = { positions: [], uvs: [], indices: [] };
  for (let i = 0; i < cards; i++) {
    const [turn, reach] = [2.4 * i, 2.6 * Math.sqrt((i * 0.618) % 1)];
    const [cos, sin, y] = [Math.cos(turn), Math.sin(turn), 6 + (4 * i) / cards];
    for (const corner of [0, 1, 2, 3]) {
      const [u, v] = [corner & 1, corner >> 1];
      const [out, across] = [reach + (v - 0.5) * cardMetres, (u - 0.5) * cardMetres];
      crown.positions.push(out * cos - across * sin, y - 0.4 * v * cardMetres, out * sin + across * cos);
      crown.uvs.push(u, v);
    }
    crown.indices.push(...[0, 1, 2, 1, 3, 2].map((corner) => 4 * i + corner));
  }
  const trunk = { positions: [], uvs: [], indices: [] };
  for (let i = 0; i <= 8; i++) {
    const [cos, sin] = [Math.cos((i * Math.PI) / 4), Math.sin((i * Math.PI) / 4)];
    trunk.positions.push(0.35 * cos, -0.3, 0.35 * sin, 0.15 * cos, 9, 0.15 * sin);
    trunk.uvs.push(i / 8, 0, i / 8, 4);
    if (i < 8) trunk.indices.push(...[0, 1, 2, 1, 3, 2].map((corner) => 2 * i + corner));
  }
  for (const turn of [0, 2, 4]) {
    const [first, cos, sin] = [trunk.positions.length / 3, Math.cos(turn), Math.sin(turn)];
    for (let i = 0; i < 10; i++) {
      const [out, angle] = [0.1 + 2.4 * (i & 1), ((i >> 1) * Math.PI) / 2];
      const [across, up] = [0.1 * Math.cos(angle), 0.1 * Math.sin(angle)];
      trunk.positions.push(out * cos + across * sin, 5 + turn / 4 + up, out * sin - across * cos);
      trunk.uvs.push((i >> 1) / 4, i & 1);
      if (i < 8 && i % 2 === 0) trunk.indices.push(...[0, 2, 1, 1, 2, 3].map((corner) => first + i + corner));
    }
  }
  return { crown, trunk };
}

export const leafMaterial = () => ({ map: leafMap(), alphaCutoff: 0.5, doubleSided: true, specular: 0 });

/** Column-major matrices that stand things at these X and Z. */
export const matricesAt = (spots) =>
  new Float32Array(spots.flatMap(([x, z, y = 0]) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1]));

/** Adds an instanced mesh, and returns the way to refill it, by the engine's own means and in its own axes. */
export function addInstanced(stage, geometry, material, capacity) {
  const mesh = stage.add({ geometry, material, instances: Array.from({ length: capacity }, () => ({})) });
  return (spots) => {
    if (stage.family === 'babylon') return mesh.thinInstanceSetBuffer('matrix', matricesAt(spots), 16, false);
    mesh.instanceMatrix.array.set(matricesAt(spots));
    mesh.instanceMatrix.needsUpdate = true;
    mesh.count = spots.length;
    mesh.frustumCulled = false;
  };
}

export const skyAt = (forest, x, z, y = 0.5) => forest.field.sample([x, y, z], [0, 1, 0]).sky;

/** Bytes that the page holds, once all its garbage has gone. */
export async function heapBytes() {
  for (let pass = 0; pass < 3; pass++) {
    await globalThis.gc({ type: 'major', execution: 'async' });
    await pause(30);
  }
  return performance.memory.usedJSHeapSize;
}
