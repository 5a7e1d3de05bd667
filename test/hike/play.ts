// Starts the hiking game on a target, and plays it.
import { play, playUntilIdle, watchSolves } from '../living/support.ts';

const STRIDE_METRES = 20;
const [COLUMNS, ROWS] = [4, 3];

export async function startGame(target, width, height, levels) {
  const canvas = document.body.appendChild(Object.assign(document.createElement('canvas'), { width, height }));
  const { start } = await (target.startsWith('babylon') ? import('./babylon.ts') : import('./three.ts'));
  const game = await start(canvas, target, levels);
  game.walkTo(0);
  game.render();
  await game.ready();
  const snapshot = () => {
    const copy = new OffscreenCanvas(width, height).getContext('2d');
    game.render();
    copy.drawImage(canvas, 0, 0);
    return copy;
  };
  return { ...game, snapshot, dispose: () => (game.dispose(), canvas.remove()) };
}

/** Mean linear luminance of each block of the screen. */
function blocksOf(game) {
  const copy = game.snapshot();
  const { data, width, height } = copy.getImageData(0, 0, copy.canvas.width, copy.canvas.height);
  const blocks = Array.from({ length: COLUMNS * ROWS }, () => 0);
  for (let i = 0; i < width * height; i++) {
    const block =
      Math.floor(((i % width) * COLUMNS) / width) + COLUMNS * Math.floor((Math.floor(i / width) * ROWS) / height);
    for (const [channel, weight] of [0.2126, 0.7152, 0.0722].entries())
      blocks[block] += (weight * (data[4 * i + channel] / 255) ** 2.2 * blocks.length) / (width * height);
  }
  return blocks;
}

/** `weighHeap` gives the bytes of the page's data. */
export async function hike(target, metres, weighHeap) {
  const game = await startGame(target, 64, 36);
  const solves = watchSolves();
  const stock = blocksOf(game);
  const handles = await Promise.all([
    game.call('lightForest', { quality: 'low' }),
    game.call('softSun', { mapSize: 256, cascades: 2, distance: 50 }),
    game.call('growMoss', { quality: 'low' }),
  ]);
  const [forest] = handles;
  game.lightLand(forest);
  // The eye takes a few seconds to adapt.
  const rest = async () => (await playUntilIdle(game, solves), await play(game, 2000), blocksOf(game));
  async function thereAndBack(far) {
    for (let walked = STRIDE_METRES; walked <= 2 * far; walked += STRIDE_METRES) {
      game.walkTo(far - Math.abs(far - walked));
      game.render();
      await game.finish();
      await new Promise((resolve) => setTimeout(resolve, 30));
    }
    return rest();
  }
  const start = await rest();
  // A first short walk lets every buffer reach the size that walking needs.
  await thereAndBack(60);
  const [heapBefore, solvesBefore] = [await weighHeap(), solves.started];
  const end = await thereAndBack(metres);
  const walkingSolves = solves.started - solvesBefore;
  await play(game, 1500);
  const result = {
    stock,
    start,
    end,
    walkingSolves,
    standingSolves: solves.started - solvesBefore - walkingSolves,
    heapBefore,
    heapAfter: await weighHeap(),
    roles: forest.report().map(({ name, role, repairs }) => ({ name, role, repairs: repairs.length })),
  };
  solves.stop();
  for (const handle of handles) handle.dispose();
  game.dispose();
  return result;
}
