import { expect, test } from 'vitest';
import { openPage } from '../support/index.ts';

test('the first page shows its progress, draws within 8 MB, and takes its steps back', async () => {
  const { page, faults } = await openPage('/demo/?shot', { width: 48, height: 27 });
  const seen = await page.evaluate(async () => {
    const messages = new Set();
    const status = document.querySelector('#status');
    new MutationObserver(() => messages.add(status.textContent)).observe(status, { childList: true });
    const built = await viewer;
    const files = [...performance.getEntriesByType('navigation'), ...performance.getEntriesByType('resource')];
    await built.showStill('trail', { step: 3 });
    return {
      messages: [...messages],
      bytes: files.reduce((sum, file) => sum + file.transferSize, 0),
    };
  });
  expect(seen.messages).toEqual(expect.arrayContaining([expect.stringMatching(/^Planting… \d+%/), 'Lighting… 100%']));
  expect(seen.bytes).toBeGreaterThan(1e6);
  expect(seen.bytes).toBeLessThan(8e6);
  expect(await page.textContent('#panel p')).toContain('● Leaves pass light on\n○ Old bark');
  expect(faults).toEqual([]);
  await page.close();
});
