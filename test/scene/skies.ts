import { patchAt, patchDirection, SKY_PATCHES } from '../../src/core/sky-patches.ts';
import { withSky } from '../../src/scene/sky/follower.ts';
import { Survey } from '../../src/scene/survey.ts';

const NORMALS = [0, 1, 2].flatMap((axis) => [1, -1].map((sign) => [0, 0, 0].with(axis, sign)));
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const uneven = ([x, y, z]) => [1 + 0.9 * x, 0.6 + 0.5 * y + 0.3 * x * z, 0.2 + (0.5 + 0.5 * z) ** 2];

/** Irradiance ÷ π. */
function predict({ radiance }, normal) {
  const sum = [0, 0, 0];
  for (let patch = 0; patch < SKY_PATCHES; patch++) {
    const share = (4 * Math.max(dot(patchDirection(patch), normal), 0)) / SKY_PATCHES;
    for (let i = 0; i < 3; i++) sum[i] += share * radiance[3 * patch + i];
  }
  return sum;
}

export async function trySkies(stage) {
  const { scene, family } = stage;
  const { material } = stage.add({ geometry: { shape: 'box', size: [2, 2, 2] }, material: { specular: 0 } });
  stage.setSky({ radiance: uneven });
  // Babylon makes a map's harmonics when it is first drawn, and their arrival counts as a new picture.
  await stage.draw();
  const engine = family === 'babylon' ? 'babylon' : stage.target === 'three-webgl' ? 'three' : 'three-webgpu';
  const { hostOf } = await load(`/src/engines/${engine}/${family === 'babylon' ? 'host' : 'patcher'}.ts`);
  const host = withSky(hostOf(scene, stage.renderer), (await load(`/src/engines/${engine}/sky.ts`)).skyReader);
  const { sky } = host.context;
  const rest = sky.follow();
  const skies = {};
  const compare = async (name) => {
    const drawn = [];
    for (const normal of NORMALS) {
      stage.setCamera({ eye: normal.map((value) => 2 * value), target: [0, 0, 0] });
      drawn.push(...(await stage.read()).at(4, 4).slice(0, 3));
    }
    const predicted = NORMALS.flatMap((normal) => predict(sky, stage.toNative(normal)));
    skies[name] = { drawn: [...drawn, ...drawn.slice(6, 12)], predicted: [...predicted, ...sky.zenith, ...sky.nadir] };
  };
  let reads = 0;
  const reader = stage.renderer;
  const method = family === 'babylon' ? 'createRenderTargetTexture' : 'readRenderTargetPixelsAsync';
  const counted = async (work) => {
    const inner = reader[method];
    reader[method] = (...given) => (reads++, inner.apply(reader, given));
    await work();
    reader[method] = inner;
    return reads;
  };
  const first = await counted(async () => (await Survey.watch(host, {}).refresh(), sky.ready()));
  await compare('an uneven map');

  if (family === 'babylon') {
    const { Matrix } = await load('@babylonjs/core');
    scene.environmentTexture.setReflectionTextureMatrix(Matrix.RotationYawPitchRoll(1, 0.5, 0));
    scene.environmentTexture.level = 0.8;
  } else scene.environmentRotation.set(0.5, 1, 0);
  scene.environmentIntensity = 0.5;
  const afterTurning = await counted(() => sky.ready());
  await compare('turned and dimmed');
  const before = sky.version;
  for (let i = 0; i < 3; i++) await stage.draw();
  const afterStillFrames = sky.version;

  const [shared, own] = family === 'babylon' ? ['environmentTexture', 'reflectionTexture'] : ['environment', 'envMap'];
  const map = scene[shared];
  scene[shared] = null;
  stage.setSky({ kind: 'hemispheric', radiance: [0.2, 0.4, 0.9], ground: [0.3, 0.1, 0] });
  (stage.skyLight.direction ?? stage.skyLight.position).set(1, 1, 0.3);
  Object.assign(material, { [own]: map, needsUpdate: true });
  await sky.ready();
  await compare('a tilted hemisphere, and a map that the material carries');
  Object.assign(material, { [own]: null, needsUpdate: true });
  stage.setSky({ kind: 'ambient', radiance: [0.5, 0.3, 0.2] });
  await sky.ready();
  await compare('ambient light');

  // The stage's maps have texels of 6° or less, so a spot of this width is a few of them.
  const towards = [0.48, 0.6, -0.64];
  const spot = (direction) => Array(3).fill(1000 * Math.exp((dot(direction, towards) - 1) / 0.008));
  stage.setSky({ radiance: spot });
  scene.environmentIntensity = 1;
  scene.environmentRotation?.set(0, 0, 0);
  await sky.ready();
  rest();
  const reds = [...sky.radiance].filter((_, i) => i % 3 === 0);
  return {
    skies,
    reads: { first, afterTurning },
    versions: { before, afterStillFrames },
    spot: {
      given: 1000 * 2 * Math.PI * 0.008,
      found: (reds.reduce((sum, value) => sum + value) * 4 * Math.PI) / SKY_PATCHES,
      patch: reds.indexOf(Math.max(...reds)),
      expectedPatch: patchAt(...stage.toNative(towards)),
    },
  };
}
