/** The pattern of sun flecks: for each texel, how open the canopy must be before the sun reaches it. */
import type { DataTexture } from '../../core/texture.ts';
import { FLECK_TILE_METRES } from '../../shading/sun/dapple.ts';
import { vec3 } from '../../shading/gpu.ts';
import { hashCell } from '../../shading/random.ts';

const SIZE = 256;
/** Round images of the sun, through gaps between leaves, which crowd in the gaps between boughs and between crowns. */
const GAPS = [
  { metres: 0.11, count: 5000, weight: 1 },
  { metres: 0.3, count: 900, weight: 0.55 },
  { metres: 0.8, count: 160, weight: 0.3 },
];

let made: DataTexture | undefined;

function openness(): Float32Array {
  const open = new Float32Array(SIZE * SIZE);
  GAPS.forEach(({ metres, count, weight }, kind) => {
    for (let i = 0; i < count; i++) {
      const random = hashCell(vec3(i, kind, 0));
      const [x, y, radius] = [
        random.x * SIZE,
        random.y * SIZE,
        (2 * metres * (0.75 + 0.5 * random.z) * SIZE) / FLECK_TILE_METRES,
      ];
      for (let row = Math.ceil(y - radius); row < y + radius; row++) {
        for (let column = Math.ceil(x - radius); column < x + radius; column++) {
          const inside = Math.max(1 - ((column - x) ** 2 + (row - y) ** 2) / radius ** 2, 0);
          open[(row & (SIZE - 1)) * SIZE + (column & (SIZE - 1))] += weight * inside * inside;
        }
      }
    }
  });
  return open;
}

/** Texels hold the square root of their rank, so any share of them can be lit exactly, and small shares finely. */
export function fleckTexture(): DataTexture {
  if (made) return made;
  const open = openness();
  const data = new Uint8Array(4 * open.length);
  const order = Uint32Array.from(open.keys()).sort((a, b) => open[b] - open[a]);
  order.forEach((texel, rank) => (data[4 * texel] = Math.round(255 * Math.sqrt((rank + 0.5) / open.length))));
  return (made = {
    kind: '2d',
    format: 'rgba8',
    wrap: 'repeat',
    mipmaps: false,
    width: SIZE,
    height: SIZE,
    depth: 1,
    data,
    version: 0,
  });
}
