import { expect, test } from 'vitest';
import { openPage } from '../support/index.ts';

test('the forest page restores its link, lights the forest, walks, and survives a bad drop', async () => {
  const link = 'page=forest&engine=three-webgl&reach=12&hour=14&camera=1,4,8,1,4,0,0.9';
  const { page, faults } = await openPage(`/demo/?${link}`, { width: 96, height: 54 });
  await page.evaluate(() => viewer.then(() => {}));
  expect(await page.inputValue('[name=hour]')).toBe('14');
  expect(await page.locator('#split').getAttribute('style')).toContain('50%');

  await page.keyboard.down('KeyW');
  await page.waitForFunction(() => new URLSearchParams(location.search).get('camera').split(',')[2] < 8);
  await page.keyboard.up('KeyW');
  expect(faults).toEqual([]);

  await page.setInputFiles('[type=file]', { name: '<b>.glb', mimeType: '', buffer: Buffer.from('not a model') });
  await page.waitForFunction(() => document.querySelector('#status.error'));
  expect(await page.textContent('#status')).toContain('<b>.glb could not be loaded');
  await page.close();
});
