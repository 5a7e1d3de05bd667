/** One level's light. It starts its rays from the next coarser level, and solves only what is out of date. */
import type { Point } from '../core/part.ts';
import { SKY_PATCHES } from '../core/sky-patches.ts';
import { gatherSky, traceSky, traceSun } from './direct.ts';
import { finishLevel } from './finish.ts';
import { FACE_LIGHT, Flow, SCATTER, SOURCE, type Sources } from './flow.ts';
import { forEachColumn, shiftColumns, type Area, type Grid } from './grid.ts';
import { SKY, UPPER_PATCHES, type SkyWeights } from './sky-weights.ts';
import { findSources, skyOnFaces } from './sources.ts';
import { STORED, type StoredLevel } from './stored.ts';
import type { FieldQuality } from './tiers.ts';
import { FACE, Walls } from './walls/faces.ts';
import { partSides } from './walls/sides.ts';

export interface Daylight {
  /** A unit vector, or nothing with no sun. */
  towardsSun: Point | null;
  weights: SkyWeights;
}

/** Bounces are added until one changes the light by less than this share. */
const SETTLED = 0.02;
const MOST_BOUNCES = 16;
/** A window is a few of the sky's rays wide, so the cells among walls get up to this many times as many. */
const MOST_RAYS_AMONG_WALLS = 6;

/** Where ground is everywhere, there is no sky below the horizon. */
export const patchCountOf = ({ hasGround }: Grid): number => (hasGround.includes(0) ? SKY_PATCHES : UPPER_PATCHES);

const cellsIn = ({ left, right, back, front, layers }: Area): number =>
  Math.max(0, right - left) * Math.max(0, front - back) * layers;

export class Level {
  grid: Grid;
  walls: Walls | undefined;
  parent: Level | undefined;
  /** Visibility, out of `CLEAR`: of each patch of sky, by column, patch and layer; and of the sun. */
  readonly patches: Uint16Array;
  readonly sun: Uint16Array;
  /** `SKY` and `SCATTER` floats a cell. */
  readonly sky: Float32Array;
  readonly scatter: Float32Array;
  /** `STORED` floats a cell, and four a column. */
  readonly light: Float32Array;
  readonly ground: Float32Array;
  /** The direct and the scattered light on each face. */
  faceSky: Float32Array = new Float32Array(0);
  faceLight: Float32Array = new Float32Array(0);
  /** The columns whose light, in the step under way, is already this level's own. */
  readonly known: Uint8Array;
  stored!: StoredLevel;
  readonly #quality: FieldQuality;

  constructor(grid: Grid, quality: FieldQuality) {
    const cells = grid.codes.length;
    this.grid = grid;
    this.#quality = quality;
    this.patches = new Uint16Array(cells * patchCountOf(grid));
    this.sun = new Uint16Array(cells);
    this.sky = new Float32Array(cells * SKY);
    this.scatter = new Float32Array(cells * SCATTER);
    this.light = new Float32Array(cells * STORED);
    this.ground = new Float32Array(grid.columns ** 2 * 4);
    this.known = new Uint8Array(grid.columns ** 2);
  }

  shift([x, z]: readonly number[]): void {
    shiftColumns([this.patches, this.sun, this.sky, this.scatter, this.light, this.ground], this.grid.columns, x, z);
  }

  /** Finds how much of the sky `area` sees. `fresh` is the part of it that has never been solved. */
  survey(area: Area, fresh: Area): void {
    const { raysPerPatch } = this.#quality;
    this.walls = this.grid.faces.length ? new Walls(this.grid) : undefined;
    this.#forget(fresh);
    traceSky(this, area, raysPerPatch);
    const walled = this.#walledPart(area);
    const times = walled ? Math.min(MOST_RAYS_AMONG_WALLS, Math.floor(cellsIn(area) / cellsIn(walled) / 2)) : 0;
    this.known.fill(1);
    if (times > 1) traceSky(this, walled!, raysPerPatch * times);
  }

  /** `blur` is the radius over which the floor's light is smoothed. */
  shine(area: Area, fresh: Area, daylight: Daylight, skyChanged: boolean, blur: number): void {
    const { grid, parent } = this;
    const faces = grid.faces.length / FACE;
    const sources: Sources = {
      cells: new Float32Array(grid.codes.length * SOURCE),
      ground: new Float32Array(grid.columns ** 2 * 4),
      faces: new Float32Array(faces * 4),
    };
    if (skyChanged) {
      gatherSky(this, area, daylight.weights);
      this.faceSky = skyOnFaces(this, daylight.weights);
    }
    this.faceLight = new Float32Array(faces * FACE_LIGHT);
    this.#forget(fresh);
    traceSun(this, area, daylight.towardsSun);

    // The coarser level has already counted the later bounces, except among walls that it is too coarse for.
    if (parent) this.#guessFrom(parent, fresh);
    const unsettled = parent ? this.#walledPart(area) : area;
    if (unsettled) this.#bounce(unsettled, daylight, sources);
    findSources(this, area, daylight, sources);
    new Flow(this, this.#quality.scatterRings).carry(area, sources);

    finishLevel(this, area, sources, daylight, blur);
    const { centreX, centreZ, cell, columns, layers, layerHeight } = grid;
    const { light, ground } = this;
    this.stored = { centreX, centreZ, cell, columns, layers, layerHeight, light, ground, faded: !parent };
    if (this.walls) this.stored = partSides(this, this.stored);
  }

  #forget(fresh: Area): void {
    this.known.fill(1);
    forEachColumn(fresh, this.grid.columns, (column) => (this.known[column] = 0));
  }

  #walledPart({ left, right, back, front }: Area): Area | undefined {
    const walled = this.walls?.area;
    const part = walled && {
      left: Math.max(left, walled.left),
      right: Math.min(right, walled.right),
      back: Math.max(back, walled.back),
      front: Math.min(front, walled.front),
      layers: walled.layers,
    };
    return part && cellsIn(part) ? part : undefined;
  }

  #guessFrom({ scatter: coarse }: Level, fresh: Area): void {
    const { scatter } = this;
    const { columns, layers, outsideCells } = this.grid;
    forEachColumn(fresh, columns, (column) => {
      for (let at = column * layers; at < (column + 1) * layers; at++) {
        const from = outsideCells[at] * SCATTER;
        for (let i = 0; i < SCATTER; i++) scatter[at * SCATTER + i] = from < 0 ? 0 : coarse[from + i];
      }
    });
  }

  #bounce(area: Area, daylight: Daylight, sources: Sources): void {
    const { grid, scatter, parent, walls } = this;
    const flow = new Flow(this, parent ? this.#quality.scatterRings : 1);
    const before = new Float32Array(grid.codes.length);
    // So that a relit level ends where a new one would.
    if (!parent) scatter.fill(0);
    for (let bounce = 0; bounce < MOST_BOUNCES; bounce++) {
      let [change, count] = [0, 1e-9];
      const forEachCell = (visit: (at: number, light: number) => void): void =>
        forEachColumn(area, grid.columns, (column) => {
          for (let at = column * grid.layers; at < column * grid.layers + area.layers; at++)
            if (parent ? walls!.sides[at] : grid.depths[at])
              visit(at, scatter[at * SCATTER] + scatter[at * SCATTER + 1]);
        });
      forEachCell((at, light) => (before[at] = light));
      findSources(this, area, daylight, sources);
      flow.carry(area, sources);
      forEachCell((at, light) => {
        change += Math.abs(light - before[at]) / (light + this.sky[at * SKY] + 1e-5);
        count++;
      });
      if (change / count < SETTLED) return;
    }
  }
}
