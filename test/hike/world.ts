// The content and rules of a small hiking game, with no engine in them.
import { leafMap } from '../forest/scenes.ts';
import { treeShapes } from '../living/support.ts';

export const SKY = [0.62, 0.72, 0.85];
export const TO_SUN = [0.35, 0.8, 0.45];
export const [FOG_DENSITY, SHADOW_METRES] = [0.012, 50];

export const SUN = 4;

/** The terrain's own shader, in words that GLSL and WGSL share. `light` is the sky's, with the sun's share in W. */
export const soilColour = (vec3) => `mix(${vec3}(${SKY}),
  mix(${vec3}(.3, .22, .13), ${vec3}(.12, .1, .05), smoothstep(1., 2., abs(place.z)))
    * (light.rgb + light.w * ${SUN / Math.PI} * max(dot(facing, normalize(${vec3}(${TO_SUN}))), 0.)),
  exp(-depth * depth * ${FOG_DENSITY ** 2}))`;

/** Until there is a forest to ask. */
export const OPEN_GLSL = 'vec4 forestLight(vec3 place, vec3 facing, vec3 sky) { return vec4(sky, 1.); }';

export const soilGlsl = (forestLight, output) => `${forestLight}
varying vec3 place;
varying vec3 facing;
varying float depth;
void main() {
  vec4 light = forestLight(place, normalize(facing), vec3(${SKY}));
  gl_FragColor = vec4(${soilColour('vec3')}, 1.);
  ${output}
}`;

export const heightAt = (x, z) => 3 * Math.sin(x / 37) * Math.cos(z / 29) + 2 * Math.sin(z / 17);

/** Three levels of one tree, each a list of parts. A caller may bring its own. */
export function defaultLevels() {
  const bark = { color: [0.16, 0.1, 0.06] };
  const map = leafMap(3);
  const [near, far] = [treeShapes(40, 2), treeShapes(16, 3.2)];
  const outline = { data: new Uint8Array(32 * 32 * 4), width: 32, height: 32 };
  for (let i = 0; i < 1024; i++) {
    const [across, up] = [Math.abs((i % 32) - 15.5), i >> 5];
    outline.data.set([50, 100, 30, across < (up > 16 ? 14 : 1) ? 255 : 0], 4 * i);
  }
  const card = { positions: [-3.5, 0, 0, 3.5, 0, 0, -3.5, 10, 0, 3.5, 10, 0], uvs: [0, 0, 1, 0, 0, 1, 1, 1] };
  const whole = ({ crown, trunk }) => [
    { ...crown, map },
    { ...trunk, ...bark },
  ];
  return [whole(near), whole(far), [{ ...card, indices: [0, 1, 2, 1, 3, 2], map: outline }]];
}

/** Where each ring ends. A tree is in two rings, and dithered in both, over the last metres before that. */
export const [RING_METRES, FADE_METRES, MOST_IN_A_RING] = [[20, 45, 90], 4, 600];
const CELL_METRES = 7;
const hash = (a, b, salt) => Math.abs(Math.sin(a * 127.1 + b * 311.7 + salt * 74.7) * 43758.5453) % 1;

/** For each ring, its matrices and how far each tree has faded in. Billboards turn to the eye. */
export function ringsAbout(eyeX, eyeZ) {
  const rings = RING_METRES.map(() => ({ matrices: [], fades: [] }));
  const reach = Math.ceil(RING_METRES[2] / CELL_METRES);
  const [column, row] = [eyeX, eyeZ].map((metres) => Math.round(metres / CELL_METRES));
  for (let j = row - reach; j <= row + reach; j++) {
    for (let i = column - reach; i <= column + reach; i++) {
      const [x, z] = [(i + 0.8 * hash(i, j, 1)) * CELL_METRES, (j + 0.8 * hash(i, j, 2)) * CELL_METRES];
      if (Math.abs(z) < 2.5 || Math.hypot(x - CABIN[0], z - CABIN[1]) < 6) continue;
      const metres = Math.hypot(x - eyeX, z - eyeZ);
      RING_METRES.forEach((end, ring) => {
        const fade = Math.min(end - metres, ring ? metres - RING_METRES[ring - 1] + FADE_METRES : Infinity);
        if (fade <= 0) return;
        const yaw = ring === 2 ? Math.atan2(eyeX - x, eyeZ - z) : 6.28 * hash(i, j, 3);
        const size = 0.9 + 0.5 * hash(i, j, 4);
        const [cos, sin] = [size * Math.cos(yaw), size * Math.sin(yaw)];
        rings[ring].matrices.push(cos, 0, -sin, 0, 0, size, 0, 0, sin, 0, cos, 0, x, heightAt(x, z), z, 1);
        rings[ring].fades.push(Math.min(fade / FADE_METRES, 1));
      });
    }
  }
  return rings;
}

export const [TILE_METRES, TILE_STEPS] = [96, 16];

/** Nine tiles are kept about the eye. This is the middle of the one in a slot. */
export const tileMiddle = (slot, eyeX, eyeZ) =>
  [
    [slot % 3, eyeX],
    [Math.floor(slot / 3), eyeZ],
  ].map(([own, metres]) => TILE_METRES * (own + 3 * Math.round((metres / TILE_METRES - own) / 3)));

/** Writes a tile's vertices, in world space, over its old ones. */
export function writeTile(positions, [middleX, middleZ]) {
  for (let i = 0; i < (TILE_STEPS + 1) ** 2; i++) {
    const x = middleX + TILE_METRES * ((i % (TILE_STEPS + 1)) / TILE_STEPS - 0.5);
    const z = middleZ + TILE_METRES * (Math.floor(i / (TILE_STEPS + 1)) / TILE_STEPS - 0.5);
    positions.set([x, heightAt(x, z), z], 3 * i);
  }
  return positions;
}

export const TILE_INDICES = Array.from({ length: TILE_STEPS ** 2 }, (_, i) => i + Math.floor(i / TILE_STEPS)).flatMap(
  (at) => [at, at + TILE_STEPS + 1, at + 1, at + 1, at + TILE_STEPS + 1, at + TILE_STEPS + 2],
);

const CABIN = [14, -7];
const standing = (x, z, up) => [x, heightAt(x, z) + up, z];
const [timber, paint] = [{ color: [0.3, 0.2, 0.1] }, { color: [0.6, 0.02, 0.02], metalness: 0.9, roughness: 0.3 }];

/** Boxes. Those of the car drive. */
export const PROPS = [
  { name: 'Walls', size: [5, 4, 4], at: standing(...CABIN, 1), ...timber },
  { name: 'Roof', size: [7, 0.3, 6], at: standing(...CABIN, 3.2), color: [0.1, 0.1, 0.12] },
  { name: 'Body', size: [3, 1.2, 1.7], at: [0, 0.9, 0], drives: true, ...paint },
  { name: 'Trunk', size: [1, 0.6, 1.7], at: [-2, 0.7, 0], drives: true, ...paint },
];

/** The car keeps to the trail, behind the start. */
export const carAt = (seconds) => standing(-30 + 12 * Math.sin(seconds), 0, 0);
export const playerAt = (x) => standing(x, 0, 0.9);
export const eyeAt = (x) => standing(x - 4, 0.8, 2.2);
export const bulletAt = (x, age) => standing(x - 6 - 2 * age, 0, 1.4);
export const BULLET_FRAMES = 4;
