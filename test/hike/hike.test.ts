import { expect, test } from 'vitest';
import { openPage } from '../../tools/browser/session.ts';

const mostStops = (a, b) => Math.max(...a.map((value, i) => Math.abs(Math.log2(value / b[i]))));
const targets = process.env.OLDGROWTH_HIKES?.split(',') ?? ['babylon-webgl2', 'three-webgl'];

/** The bytes of a page's objects, arrays and strings. Code is left out, since the browser goes on optimising it. */
async function dataBytes(page) {
  const tools = await page.context().newCDPSession(page);
  let text = '';
  tools.on('HeapProfiler.addHeapSnapshotChunk', ({ chunk }) => (text += chunk));
  await tools.send('HeapProfiler.takeHeapSnapshot');
  await tools.detach();
  const { snapshot, nodes, strings } = JSON.parse(text);
  const { node_fields: fields, node_types: types } = snapshot.meta;
  let bytes = 0;
  for (let at = 0; at < nodes.length; at += fields.length) {
    const [type, name, size] = ['type', 'name', 'self_size'].map((field) => nodes[at + fields.indexOf(field)]);
    if (/object$|array|string|closure|number/.test(types[0][type]) || /ArrayBuffer/.test(strings[name])) bytes += size;
  }
  return bytes;
}

test.each(targets)('after 500 m and back a game has its old light and heap, and an idle worker: %s', async (target) => {
  const { page, faults } = await openPage('/blank');
  await page.exposeFunction('weighHeap', () => dataBytes(page));
  const seen = await page.evaluate(`globalThis.load = (name) => import(name);
    load('/test/hike/play.ts').then(({ hike }) => hike('${target}', 500, weighHeap))`);
  await page.close();
  const [stops, grownBytes] = [mostStops(seen.end, seen.start), seen.heapAfter - seen.heapBefore];
  if (process.env.OLDGROWTH_HIKES) console.log({ target, stops, heapBytes: seen.heapBefore, grownBytes });
  expect(faults).toEqual([]);
  expect(mostStops(seen.start, seen.stock)).toBeGreaterThan(0.3);
  expect(stops).toBeLessThan(0.05);
  expect(seen.walkingSolves).toBeGreaterThan(2);
  expect(seen.standingSolves).toBe(0);
  // Keeping only the matrices of the trees that were passed would take twice this.
  expect(grownBytes).toBeLessThan(1e5);
  expect(seen.roles).toContainEqual({ name: 'Trunk', role: 'metal', repairs: 0 });
  expect(seen.roles).toContainEqual({ name: 'Land', role: 'ground', repairs: 0 });
});
