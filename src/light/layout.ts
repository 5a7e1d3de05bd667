/** Where the levels lie in the world and in their texture. */
import { BANDS, type Datum, type Placed } from './pack.ts';

export const MAX_LEVELS = 4;
/** A lookup picks its level before it steps off its surface, by up to this many columns. */
const STEP_COLUMNS = 1.5;
const ENDLESS = 1e30;

/** The shading struct `FieldLayout`, as plain data, less what the fade sets. */
export type Layout = ReturnType<typeof layoutOf>;

// oxlint-disable-next-line typescript/explicit-module-boundary-types -- the shading struct is its type
export function layoutOf(placed: readonly Placed[], { base, unit }: Datum, openSky: number[], slots: number) {
  const { level: world, period, origin } = placed[0];
  const { level: finest, slice, innerLayers } = placed.at(-1)!;
  const depth = slice + 1 + finest.layers + innerLayers;
  const size = period + 1;
  /** For the three windows. One that is missing holds everything, and changes nothing. */
  const windows = (of: (window: Placed) => number, missing: number): number[] =>
    Array.from({ length: MAX_LEVELS - 1 }, (_, i) => (placed[i + 1] ? of(placed[i + 1]) : missing));
  const steps = (of: (level: Placed) => number): number[] =>
    Array.from({ length: MAX_LEVELS }, (_, i) => (placed[i] ? of(placed[i]) - (i && of(placed[i - 1])) : 0));
  const centres = (axis: number): number[] =>
    windows(({ level, start }) => origin[axis] + (start[axis] + (period - 1) / 2) * level.cell, 0);
  const topOf = ({ level }: Placed): number => (level.layers - 1) * level.layerHeight;
  const half = ((world.columns - 1) * world.cell) / 2;
  return {
    bounds: [world.centreX - half, world.centreZ - half, world.centreX + half, world.centreZ + half],
    centresX: centres(0),
    centresZ: centres(1),
    reaches: windows(({ level }) => ((period - 1) / 2 - STEP_COLUMNS) * level.cell, ENDLESS),
    tops: windows(topOf, ENDLESS),
    top: topOf(placed[0]),
    perWidth: steps(({ level }) => 1 / (level.cell * period)),
    perHeight: steps(({ level }) => 1 / (level.layerHeight * depth)),
    grounds: steps((level) => (level.slice + 0.5) / depth),
    inners: steps((level) => (level.slice + level.level.layers + 1.5) / depth),
    innerTops: steps((level) => Math.max(0, level.innerLayers - 1) / depth),
    origin: [...origin],
    texelScale: [period / (size * BANDS), period / (size * slots)],
    firstTexel: [0.5 / (size * BANDS), 0.5 / (size * slots)],
    slice: 1 / depth,
    depth,
    base,
    unit,
    hasWalls: placed.some(({ level, innerLayers: layers }) => layers && level.inner),
    focus: [finest.centreX, finest.centreZ],
    leastSize: finest.layerHeight,
    mostSize: world.layerHeight,
    growth: (4 * finest.layerHeight) / (finest.cell * finest.columns),
    openSky,
  };
}
