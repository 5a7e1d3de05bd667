/** Draws the glade on the engines that the address names, and posts the pictures to `port` on this machine. */
import { createStage } from '../../demo/stage/index.ts';
import { addGlade } from '../../test/portable/scene.ts';

const query = new URLSearchParams(location.search);
const faults = [];
const logError = console.error;
console.error = (...parts) => (faults.push(parts.join(' ')), logError(...parts));
addEventListener('error', ({ message }) => faults.push(message));
addEventListener('unhandledrejection', ({ reason }) => faults.push(String(reason)));

async function draw(target) {
  const side = Number(query.get('side'));
  const stage = await createStage(target, { width: side, height: side, rightHanded: true });
  faults.push(...(await addGlade(stage, query.get('quality'))).map((term) => `${term} was dropped.`));
  const { data } = (await stage.snapshot()).getImageData(0, 0, side, side);
  stage.dispose();
  return { device: stage.device, pixels: [...data] };
}

const drawings = [];
for (const target of query.getAll('engine')) {
  const drawn = await draw(target).catch((error) => void faults.push(`${error}\n${error.stack}`));
  drawings.push({ ...drawn, target, faults: faults.splice(0) });
}
const body = JSON.stringify(drawings);
await fetch(`http://127.0.0.1:${Number(query.get('port'))}/`, { method: 'POST', mode: 'no-cors', body });
