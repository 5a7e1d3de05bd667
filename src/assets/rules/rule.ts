import type { GLTF } from '@gltf-transform/core';
import { isPlant, type Role } from '../../scene/roles/classify.ts';
import type { MaterialFacts, ModelFacts } from '../model/facts.ts';
import type { ScanFacts } from '../scan/facts.ts';
import type { SkyFacts } from '../sky/sun.ts';

export type Severity = 'error' | 'warning' | 'info';

export interface Budgets {
  /** For one model or scan. */
  gpuMegabytes: number;
  /** The least that bark and wood may have. */
  texelsPerMetre: number;
  /** Drawn, with instances counted. */
  triangles: number;
  downloadMegabytes: number;
}

export interface Problem {
  severity: Severity;
  /** The figure that broke the rule. */
  value?: number;
  /** Three sentences: what was measured, why it looks wrong, and what to do. */
  found: string;
  why: string;
  cure: string;
  /** Given only where the cure is certain. Returns what it changed. */
  repair?: false | (() => string | Promise<string>);
}

type Found = Problem | Problem[] | undefined;
type Check<Facts> = (facts: Facts, budgets: Budgets) => Found | Promise<Found>;

/** What only the file shows, and a document does not. */
export interface FileFacts {
  json?: GLTF.IGLTF;
  byteLength: number;
}

/** A rule has a check for each kind of subject that it applies to. */
export interface Rule {
  name: string;
  /**
   * Which materials it repairs besides the certain parts of a forest: the `plain` ones, with no metal or glass in
   * them, if its cure is the same for every role; `all`, if it only writes the same look in other terms.
   */
  alsoRepairs?: 'plain' | 'all';
  material?: Check<MaterialFacts>;
  model?: Check<ModelFacts>;
  scan?: Check<ScanFacts>;
  sky?: Check<SkyFacts>;
  file?: Check<FileFacts>;
}

export const isGrown = (role: Role): boolean => isPlant(role) || role === 'wood';
export const isFoliage = (role: Role): boolean => role === 'leaf' || role === 'plant';

/** Three significant digits, and at most three decimals. */
export const figure = (value: number): string =>
  String(Number(Number(value.toFixed(3)).toPrecision(value < 1 ? 2 : 3)));
export const percent = (share: number): string => `${Number((100 * share).toFixed(share < 0.1 ? 1 : 0))}%`;
