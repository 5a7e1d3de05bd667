/** Shows a 3D texture on a stage, and counts what is uploaded to it. Loads in the page. */
import { toHalf } from '../../src/core/half.ts';
import { Outgoing, Surface } from '../../src/generated/stages.ts';
import { attachEffect, patchesSettled } from '../../src/patch/attach.ts';
import { patcherOf } from '../portable/probes.ts';

const SIDE = 8;

/** The slices lie side by side along X, a metre to a texel. */
const SLICES = {
  name: 'og_slices',
  glsl: `og_Outgoing og_slices(og_Surface a,highp sampler3D t,float n){vec2 p=abs(a.position.xy);
    return og_Outgoing(textureLod(t,vec3(mod(p.x,8.),p.y,floor(p.x/8.)+.5)/n,0.).xyz);}`,
  wgsl: `fn og_slices(a:og_Surface,t:texture_3d<f32>,s:sampler,n:f32)->og_Outgoing{let p=abs(a.position.xy);
    return og_Outgoing(textureSampleLevel(t,s,vec3f(p.x%8.,p.y,floor(p.x/8.)+.5)/n,0.).xyz);}`,
  uses: [Surface, Outgoing],
  members: [
    ['surface', Surface],
    ['texels', 'Texture3D'],
    ['side', 'number'],
  ],
  returns: Outgoing,
};

export const blank = () => ({
  kind: '3d',
  format: 'rgba16f',
  wrap: 'clamp',
  mipmaps: false,
  width: SIDE,
  height: SIDE,
  depth: SIDE,
  data: new Uint16Array(4 * SIDE ** 3),
  version: 0,
});

/** A box of 3 × 2 × 4 texels, no two of them alike. */
export const boxAt = (x, y, z, from) => ({
  x,
  y,
  z,
  width: 3,
  height: 2,
  depth: 4,
  data: Uint16Array.from({ length: 96 }, (_, i) => toHalf((from + i) / 512)),
});

/** Fills a stage of 64 × 8 pixels with the texture. Resolves to a function that reads its red back, in its own order. */
export async function show(stage, texels) {
  const card = stage.add({ geometry: { shape: 'card', width: 64, height: 8 }, position: [32, 4, 0] });
  stage.setSky({ kind: 'hemispheric', radiance: 1 });
  stage.setCamera({ eye: [32, 4, 100], target: [32, 4, 0], fov: 2 * Math.atan(0.04) });
  const patcher = await patcherOf(stage);
  attachEffect(patcher, card.material, {
    kind: 'debug',
    steps: { outgoing: [SLICES] },
    inputs: { texels, side: SIDE },
  });
  await patchesSettled(patcher);
  return async () => {
    const picture = await stage.read();
    return Array.from({ length: SIDE ** 3 }, (_, i) => picture.at((i & 7) + 8 * (i >> 6), 7 - ((i >> 3) & 7))[0]);
  };
}

/** The bytes that `run` sends to 3D textures. */
export async function bytesSentBy(run) {
  let bytes = 0;
  const calls = [
    [WebGL2RenderingContext.prototype, 'texImage3D'],
    [WebGL2RenderingContext.prototype, 'texSubImage3D'],
    [GPUQueue.prototype, 'writeTexture'],
  ].map(([owner, name]) => [owner, name, owner[name]]);
  for (const [owner, name, call] of calls)
    owner[name] = function (...args) {
      if (name !== 'writeTexture') bytes += args.find(ArrayBuffer.isView)?.byteLength ?? 0;
      else if (args[0].texture.dimension === '3d') bytes += Object.values(args[3]).reduce((all, side) => all * side, 8);
      call.apply(this, args);
    };
  await run().finally(() => calls.forEach(([owner, name, call]) => (owner[name] = call)));
  return bytes;
}
