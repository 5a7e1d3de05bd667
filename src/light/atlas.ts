/**
 * All levels in one 3D texture, as src/shading/light/field.ts reads them, and what changes in it from solve to solve.
 * A level's three bands lie side by side along X. A live field has a second slot along Y, for the light that fades out.
 */
import { writeBoxes, type DataTexture, type TexelBox, type TexelPlace } from '../core/texture.ts';
import { clamp, firstX, firstZ } from './grid.ts';
import { layoutOf, type Layout } from './layout.ts';
import type { Solved } from './lighting.ts';
import { BANDS, columnAt, ownColumnAt, packLevel, weightOf, type Datum, type Placed } from './pack.ts';
import { EVEN_SKY, openSkyOf } from './sky-weights.ts';
import type { StoredLevel } from './stored.ts';
import { spareColumns } from './tiers.ts';

/** The inner side reaches this many layers above the tallest wall. */
const LAYERS_OVER_WALLS = 4;
/** Cells that the ground at the focus may lie from the height that all ground is counted from. */
const DATUM_DRIFT = 32;

export interface AtlasUpdate {
  layout: Layout;
  /** A new texture, with the new light in its first slot. */
  texture?: DataTexture;
  /** Placed in the first slot: the new light, and the old light in texels that now stand for other columns. */
  boxes: TexelBox[];
  before: TexelBox[];
  /** Where the two slots then differ. */
  lacking: TexelPlace[];
}

const OPEN_SKY: StoredLevel = {
  centreX: 0.5,
  centreZ: 0.5,
  cell: 1,
  columns: 2,
  layers: 1,
  layerHeight: 1,
  light: /* @__PURE__ */ new Float32Array(48).map((_, i) => +(i % 12 < 2 || i % 12 > 9)),
  ground: /* @__PURE__ */ new Float32Array(16).map((_, i) => +(i % 4 > 1)),
  faded: true,
};

/** The stretches of texels for which `holds` is true. */
function runsOf(count: number, holds: (texel: number) => boolean): number[][] {
  const runs: number[][] = [];
  for (let texel = 0; texel < count; texel++) {
    if (!holds(texel)) continue;
    if (runs.at(-1)?.[1] === texel) runs.at(-1)![1]++;
    else runs.push([texel, texel + 1]);
  }
  return runs;
}

export class Atlas {
  readonly #live: boolean;
  #placed: Placed[] = [];
  #identities: object[] = [];
  #datum: Datum = { base: NaN, unit: 1 };

  constructor(live: boolean) {
    this.#live = live;
  }

  /** Baked levels, which were solved under an even sky. */
  whole(levels: readonly StoredLevel[]): AtlasUpdate {
    const tallestWall = levels.some(({ inner }) => inner) ? Infinity : 0;
    return this.update(
      levels.map((level) => ({ level, identity: level })),
      tallestWall,
      openSkyOf(EVEN_SKY),
    )!;
  }

  /** Levels go from coarsest to finest, and none means sky all round. Undefined if nothing has changed. */
  update(solved: readonly Solved[], tallestWall: number, openSky: number[]): AtlasUpdate | undefined {
    if (!solved.length) return this.update([{ level: OPEN_SKY, identity: OPEN_SKY }], 0, openSkyOf(EVEN_SKY));
    const [old, oldIdentities, oldDatum] = [this.#placed, this.#identities, this.#datum];
    const levels = solved.map(({ level }) => level);
    const placed = (this.#placed = this.#place(levels, tallestWall));
    this.#identities = solved.map(({ identity }) => identity);
    const shapeOf = (all: Placed[]): string =>
      String(
        all.map(({ level, period, origin, innerLayers }) => [level.cell, level.layers, period, origin, innerLayers]),
      );
    const isNew = shapeOf(old) !== shapeOf(placed);

    const { cell: unit, columns, ground } = levels.at(-1)!;
    const base = ground[(columns >> 1) * (columns + 1) * 4];
    if (isNew || !(Math.abs(base - oldDatum.base) < DATUM_DRIFT * unit)) this.#datum = { base, unit };
    const size = placed[0].period + 1;
    const boxes: TexelBox[] = [];
    const before: TexelBox[] = [];
    placed.forEach((now, index) => {
      const [was, { changes }] = [old[index], solved[index]];
      const pack = (
        holds: (axis: number, texel: number) => boolean,
        others: StoredLevel[],
        own: boolean,
      ): TexelBox[] => {
        const xs = runsOf(size, (texel) => holds(0, texel));
        const crossing = runsOf(size, (texel) => !holds(0, texel));
        const zs = runsOf(size, (texel) => holds(1, texel));
        return [
          ...xs.map((run) => [run, [0, size]]),
          ...crossing.flatMap((run) => zs.map((other) => [run, other])),
        ].flatMap(([across, along]) => packLevel(now, across, along, others, this.#datum, own));
      };
      const entered = (axis: number, texel: number): boolean =>
        isNew ||
        was.level.layerHeight !== now.level.layerHeight ||
        columnAt(was, axis, texel) !== columnAt(now, axis, texel);
      const weight = (at: Placed, axis: number, texel: number): number =>
        weightOf(at.level, ownColumnAt(at, axis, texel));
      const changed = (axis: number, texel: number, column = columnAt(now, axis, texel)): boolean =>
        !changes ||
        oldDatum !== this.#datum ||
        entered(axis, texel) ||
        weight(was, axis, texel) !== weight(now, axis, texel) ||
        changes[axis].some(([from, to]) => column >= from && column < to);
      boxes.push(...pack(changed, levels.slice(0, index || 1), true));
      // A level that has moved no longer holds its old light, but none of that was where it has moved to.
      const shown = old.flatMap(({ level }, i) =>
        oldIdentities[i] !== this.#identities[i] ? level : i < (isNew ? index + 1 : index || 1) ? levels[i] : [],
      );
      if (this.#live && old.length) before.push(...pack(entered, shown, false));
    });
    if (!boxes.length) return undefined;
    const slots = this.#live ? 2 : 1;
    const layout = layoutOf(placed, this.#datum, openSky, slots);
    const lacking = old.length
      ? boxes.map(({ x, y, z, width, height, depth }) => ({ x, y, z, width, height, depth }))
      : [];
    if (!isNew) return { layout, boxes, before, lacking };

    const [width, height, depth] = [size * BANDS, size * slots, layout.depth];
    const data = new Uint16Array(width * height * depth * 4);
    const texture: DataTexture = {
      kind: '3d',
      format: 'rgba16f',
      wrap: 'clamp',
      mipmaps: false,
      width,
      height,
      depth,
      data,
      version: 0,
    };
    writeBoxes(texture, boxes);
    if (this.#live)
      writeBoxes(
        texture,
        (old.length ? before : boxes).map((box) => ({ ...box, y: box.y + size })),
      );
    return { layout, texture, boxes: [], before: [], lacking };
  }

  #place(levels: StoredLevel[], tallestWall: number): Placed[] {
    const finest = levels.at(-1)!;
    const spare = this.#live ? spareColumns(finest.columns) : 2;
    // A live level's columns stand at whole multiples of their width. A baked one's need not.
    const origin = [firstX(finest), firstZ(finest)].map((first) => {
      const offset = first - Math.round(first / finest.cell) * finest.cell;
      return Math.abs(offset) < 1e-4 * finest.cell ? 0 : offset;
    });
    const firstOf = (level: StoredLevel, axis: number): number =>
      Math.floor(((axis ? firstZ : firstX)(level) - origin[axis]) / level.cell + 1e-3);
    let slice = 0;
    return levels.map((level, index) => {
      const { layers, layerHeight, columns, cell } = level;
      const was = this.#placed[index]?.level.cell === cell ? this.#placed[index] : undefined;
      // The spare columns keep those that a window has left, until their light has faded.
      const start = [0, 1].map((axis) => {
        const first = firstOf(level, axis);
        const move = was ? first - firstOf(was.level, axis) : 0;
        return was && !move ? was.start[axis] : first - clamp((spare + move) >> 1, 1, spare - 1);
      });
      const innerLayers = tallestWall && Math.min(layers, Math.ceil(tallestWall / layerHeight) + LAYERS_OVER_WALLS);
      slice += 1 + layers + innerLayers;
      return { level, period: columns + spare, origin, start, innerLayers, slice: slice - 1 - layers - innerLayers };
    });
  }
}
