/** The three meshes that are instanced. Each is in the unit space that cards.ts places. */
import { cross, normalize, vec3, type Vec3 } from '../../shading/gpu.ts';
import { SLEEVE_HEM, SLEEVE_SHOULDER } from '../../shading/moss/cards.ts';
import { BEARD_REGIONS, FERN_REGION, SLEEVE_REGION, type Region } from './card-atlas.ts';

export const CARD_KINDS = ['sleeve', 'beard', 'fern'] as const;
export type CardKind = (typeof CARD_KINDS)[number];

export interface CardShape {
  positions: number[];
  normals: number[];
  uvs: number[];
  indices: number[];
}

type Sheet = (across: number, down: number) => Vec3;

const evenly = (count: number): number[] => Array.from({ length: count + 1 }, (_, i) => i / count);
const toArray = ({ x, y, z }: Vec3): number[] => [x, y, z];

/** Adds a grid that shows `region`. `rows` run from 0 to 1. */
function addSheet(
  shape: CardShape,
  [left, top, width, height]: Region,
  columns: number,
  rows: number[],
  sheet: Sheet,
): void {
  const first = shape.uvs.length / 2;
  rows.forEach((down, row) => {
    evenly(columns).forEach((across, column) => {
      const point = sheet(across, down);
      const normal = cross(sheet(across, down + 0.01).sub(point), sheet(across + 0.01, down).sub(point));
      shape.positions.push(...toArray(point));
      shape.normals.push(...toArray(normalize(normal)));
      shape.uvs.push(left + across * width, top + down * height);
      const at = first + row * (columns + 1) + column;
      if (row && column) shape.indices.push(at, at - columns - 1, at - 1, at - 1, at - columns - 1, at - columns - 2);
    });
  });
}

/** A saddle over a limb of radius 1 that runs along X from −½ to ½. The vertex shader lets its hem down. */
function addSleeve(shape: CardShape): void {
  const shoulder = SLEEVE_SHOULDER / SLEEVE_HEM;
  for (const side of [-1, 1]) {
    addSheet(shape, SLEEVE_REGION, 6, [0, 0.13, 0.25, shoulder, 0.68, 1], (across, down) => {
      const turn = Math.min(down / shoulder, 1);
      const hang = Math.max(down - shoulder, 0);
      const plump = 1 + Math.sin(Math.PI * across) * (0.22 + 0.14 * Math.sin(17 * across + side));
      // The two sides cross over the top, and their tufts stand clear of it.
      const crest = plump * (1 + 0.5 * Math.max(1 - 3 * turn, 0));
      const angle = 2 * turn - 0.3;
      return vec3(
        side * (across - 0.5),
        crest * Math.cos(angle) - 0.8 * hang,
        side * crest * Math.sin(angle) * (1 - 0.9 * hang),
      );
    });
  }
}

/** Three cards, 1 wide and 1 long, that hang from the origin. The first lies along X, as the limb does. */
function addBeard(shape: CardShape): void {
  BEARD_REGIONS.forEach((region, i) => {
    addSheet(shape, region, 1, evenly(3), (across, down) => {
      const angle = i * 1.05 + 0.5 * down;
      const out = (across - 0.5) * (i ? 0.6 : 1);
      return vec3(out * Math.cos(angle), 0.04 - down * (1 - 0.18 * i), out * Math.sin(angle));
    });
  });
}

/** Fronds about 1 long that rise from the origin and arch over. */
function addFern(shape: CardShape): void {
  for (let i = 0; i < 7; i++) {
    const [heading, size, lift] = [i * 2.4, 1 - 0.06 * i, 0.55 + 0.11 * i];
    const [out, side] = [
      vec3(Math.cos(heading), 0, Math.sin(heading)),
      vec3(-Math.sin(heading), 0.3 * Math.sin(i * 5), Math.cos(heading)),
    ];
    addSheet(shape, FERN_REGION, 1, evenly(4), (across, down) =>
      out
        .mul(down * (1.15 - 0.5 * lift) + 0.03)
        .add(vec3(0, down * (lift - 0.55 * down * down), 0))
        .add(side.mul((across - 0.5) * 0.34))
        .mul(size),
    );
  }
}

export function cardShape(kind: CardKind): CardShape {
  const shape: CardShape = { positions: [], normals: [], uvs: [], indices: [] };
  ({ sleeve: addSleeve, beard: addBeard, fern: addFern })[kind](shape);
  return shape;
}
