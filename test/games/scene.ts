import { addGround, addGrove, lookAt } from '../forest/scenes.ts';

export const OPTIONS = { adaptation: false, fog: false, quality: 'low' };

/** A grove over the origin under a white sky. `shade` is the share of the sky that the floor shows there. */
export async function shadedFloor(stage, position = [0, 0, 0]) {
  const ground = addGround(stage);
  const grove = addGrove(stage);
  for (const mesh of [ground, grove]) mesh.position.set(...stage.toNative(position));
  stage.setSky({ kind: 'hemispheric', radiance: 1 });
  const shade = async () => (await lookAt(stage, position)) / 0.2;
  await shade();
  const forest = await stage.call('lightForest', { ...OPTIONS, camera: stage.camera });
  const { sky, skyScatter } = forest.field.sample(stage.toNative(position));
  const expected = sky + 0.2126 * skyScatter[0] + 0.7152 * skyScatter[1] + 0.0722 * skyScatter[2];
  return { ground, grove, forest, shade, expected };
}

/** Loses the WebGL context and waits until it is back. */
export async function loseContext({ canvas }) {
  const control = canvas.getContext('webgl2').getExtension('WEBGL_lose_context');
  const after = (name, act) =>
    new Promise((resolve) => (canvas.addEventListener(name, () => setTimeout(resolve, 50), { once: true }), act()));
  await after('webglcontextlost', () => control.loseContext());
  await after('webglcontextrestored', () => control.restoreContext());
}
