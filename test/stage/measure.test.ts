import { expect, test } from 'vitest';
import { compare, resultsOf } from '../../bench/measure.ts';
import { findChromium } from '../../tools/browser/chromium.ts';

test('a comparison interleaves its sides, drops the warm-up and takes medians', async () => {
  let order = '';
  const side = (letter, costs) => (round) => {
    order += letter;
    return costs[round + 1];
  };
  const comparisons = await compare({
    ours: side('o', [99, 1, 50, 2]),
    peers: { p: side('p', [0, 6, 5, 7]) },
    rounds: 3,
  });
  expect(order).toBe('oppooppo');
  expect(resultsOf('job', 'node', 'cpu', comparisons)).toEqual([
    { name: 'job', engine: 'node', peerName: 'p', ours: 2, peer: 6, unit: 'ms', ratio: 3, device: 'cpu' },
  ]);
});

test('a missing Chromium is explained', () => {
  expect(() => findChromium({ PATH: '' })).toThrow(/install chromium.*CHROMIUM_PATH/);
  expect(() => findChromium({ CHROMIUM_PATH: '/no/such/chrome' })).toThrow('/no/such/chrome');
});
