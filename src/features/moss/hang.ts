/** hangMoss, for any engine. */
import { ChoreWorker } from '../../core/chores.ts';
import type { Image } from '../../core/part.ts';
import { finishWithin, inSlices, type Work } from '../../core/slices.ts';
import { eachItem, sorted } from '../../core/steps.ts';
import type { DataTexture } from '../../core/texture.ts';
import type { Tier } from '../../core/tier.ts';
import { hangCard, tangleSurface } from '../../generated/moss/cards.ts';
import { attachEffect } from '../../patch/attach.ts';
import type { Effect } from '../../patch/effect.ts';
import { facingEffect, leafEffect, THIN_LEAF } from '../../scene/effects/leaf.ts';
import type { SceneHost } from '../../scene/host.ts';
import { isUsable } from '../../scene/placements.ts';
import type { SurveyedMaterial } from '../../scene/survey.ts';
import { distanceBetween } from '../../scene/viewers.ts';
import { wetEffect } from '../../scene/effects/wet.ts';
import { length, vec3 } from '../../shading/gpu.ts';
import { MossCapability } from './capability.ts';
import { drawingMossCards } from './card-atlas.ts';
import { CARD_KINDS, cardShape, type CardKind, type CardShape } from './card-shapes.ts';
import { choosingCards, type Card } from './cards.ts';
import {
  checkedMoss,
  DEFAULT_AMOUNTS,
  type HangMossOptions,
  type HangMossValues,
  type MossAmounts,
} from './options.ts';
import type { Body, Tree } from './trees.ts';
// oxlint-disable-next-line import/default -- the bundler supplies it
import InlineWorker from './worker.ts?worker&inline';

const worker = /* @__PURE__ */ new ChoreWorker({ drawingMossCards }, InlineWorker);

/** What an engine makes for the cards: one rough, two-sided, cut-out stock material, and instanced meshes. */
export interface CardDrawer {
  readonly material: object;
  /** Adds a mesh that is never culled or picked, and casts no shadow. `show` draws the first of `matrices`. */
  addMesh(name: string, shape: CardShape, matrices: Float32Array): { mesh: object; show(count: number): void };
  /** Removes and frees all that it made. */
  dispose(): void;
}
export type CreateCardDrawer = (name: string, atlas: DataTexture, alphaCutoff: number) => CardDrawer;

/** `capacity` is for each kind of card. */
const TIERS: Record<Tier, { range: number; capacity: number; texels: number }> = {
  low: { range: 20, capacity: 512, texels: 512 },
  medium: { range: 32, capacity: 2048, texels: 1024 },
  high: { range: 48, capacity: 4096, texels: 2048 },
};
/** The cards are chosen again each time the eye has moved this far. */
const STEP_METRES = 2;
/** The most that choosing them takes of a frame. The rest is done between frames. */
const IN_FRAME_MS = 4;
/** From a trunk to the end of its longest limb. */
const CROWN_METRES = 12;
/** Under a half, so that strands outlast their mips. */
const ALPHA_CUTOFF = 0.4;

export class HangingMoss extends MossCapability<HangMossOptions> {
  /** How many cards of each kind are drawn now. */
  readonly counts: Record<CardKind, number> = { sleeve: 0, beard: 0, fern: 0 };
  readonly #limits = TIERS[this.tier];
  /** The shading struct `MossCards`. */
  readonly #uniforms = { eye: this.context.view.eye, range: 1, wind: 0, hidden: 0, metresPerUnit: 1 };
  readonly #batches = new Map<CardKind, { matrices: Float32Array; show(count: number): void }>();
  #values = { ...DEFAULT_AMOUNTS, ...this.options };
  /** What `#cards` were chosen for. */
  #amounts: Required<MossAmounts> = this.#values;
  #trees: readonly Tree[] = [];
  #cards = new WeakMap<Tree, Card[]>();
  /** The eyes that the drawn cards are nearest to. Empty when they must be chosen again. */
  #chosenFor: number[][] = [];
  #choosing: Promise<void> | undefined;
  #retractWind = (): void => {};

  static async hang(host: SceneHost, options: HangMossOptions, createDrawer: CreateCardDrawer): Promise<HangingMoss> {
    const moss = new HangingMoss(host, checkedMoss('hangMoss', options));
    moss.#addMeshes(createDrawer, await worker.run('drawingMossCards', moss.#limits.texels, options.seed ?? 0));
    moss.set(moss.options);
    return moss.begin();
  }

  /** Shows in the next frame, or within a few where the cards must be chosen again. */
  set(values: HangMossValues): void {
    this.#values = { ...this.#values, ...checkedMoss('hangingMoss.set', values) };
    if (values.wind !== undefined && !this.disposed) {
      this.#retractWind();
      this.#retractWind = this.context.facts.wind.state(values.wind);
    }
    const { age, climate } = this.#values;
    // An age of 0 only hides the cards, so that a before-and-after view can switch at every draw.
    if (!age || (age === this.#amounts.age && climate === this.#amounts.climate)) return;
    this.#amounts = { age, climate };
    this.#cards = new WeakMap();
    this.#chosenFor = [];
  }

  protected suits({ role }: SurveyedMaterial): boolean {
    return role === 'bark' || role === 'plant';
  }

  protected *cover(chosen: readonly SurveyedMaterial[]): Work {
    const bodies: Body[] = [];
    for (const { role, look, placements } of chosen) {
      const plant = role === 'plant' ? look : undefined;
      yield* eachItem(placements, (placement) => {
        const { geometry, transforms, name, visible, animated, distant, moves, mesh, material } = placement;
        // A tree that moves is falling or carried.
        if (!isUsable(placement) || !visible || animated || distant || moves) return;
        if (this.answer(mesh, material) !== false) bodies.push({ geometry, transforms, name, plant });
      });
    }
    const trees = yield* this.changedTrees(bodies);
    if (!trees) return;
    this.#trees = trees;
    this.#chosenFor = [];
  }

  protected frame(): void {
    this.#uniforms.wind = this.#values.wind ?? this.context.wind;
    this.#uniforms.hidden = +!this.#values.age;
    if (!this.#choosing && this.#isStale()) this.#choose();
  }

  protected async catchUp(): Promise<void> {
    await this.#choosing;
    this.frame();
    await this.#choosing;
  }

  #isStale(): boolean {
    const viewers = this.context.viewers.all;
    const eyes = this.#chosenFor;
    for (let i = 0; i < viewers.length; i++)
      if (!eyes[i] || distanceBetween(viewers[i].eye, eyes[i]) * this.metresPerUnit >= STEP_METRES) return true;
    return eyes.length > viewers.length;
  }

  #choose(): void {
    this.#chosenFor = this.context.viewers.all.map(({ eye }) => [...eye]);
    const work = this.#showNearest(this.#chosenFor);
    // The usual step is short, and is best shown in this very frame.
    if (!finishWithin(work, IN_FRAME_MS)) this.#choosing = inSlices(work).finally(() => (this.#choosing = undefined));
  }

  #addMeshes(createDrawer: CreateCardDrawer, atlas: Image): void {
    const { capacity } = this.#limits;
    const { facts, sun } = this.context;
    const shape = { kind: '2d', format: 'srgba8', wrap: 'clamp', mipmaps: true, depth: 1, version: 0 } as const;
    const drawer = createDrawer('oldgrowth hanging moss', { ...shape, ...atlas }, ALPHA_CUTOFF);
    facts.materials.set(drawer.material, { role: 'leaf', reason: 'hangMoss made it', thin: true, hangs: true });
    const hanging: Effect = {
      kind: 'wind',
      steps: { vertex: [hangCard] },
      inputs: { cards: this.#uniforms },
    };
    const tangle: Effect = { kind: 'moss', steps: { surface: [tangleSurface] } };
    const detach = attachEffect(
      this.host.patcher,
      drawer.material,
      facingEffect,
      hanging,
      tangle,
      leafEffect(THIN_LEAF, sun),
      wetEffect,
    );
    this.undo.push(() => {
      detach();
      drawer.dispose();
      this.#retractWind();
      for (const kind of CARD_KINDS) this.counts[kind] = 0;
    });
    for (const kind of CARD_KINDS) {
      const matrices = new Float32Array(16 * capacity);
      const { mesh, show } = drawer.addMesh(`oldgrowth moss ${kind}s`, cardShape(kind), matrices);
      // They are lit, but are no part of the forest.
      facts.meshes.set(mesh, { version: 0, placements: [] });
      this.#batches.set(kind, { matrices, show });
    }
  }

  *#showNearest(eyesInUnits: readonly number[][]): Work {
    const { metresPerUnit, counts } = this;
    const { seed = 0, range = this.#limits.range } = this.options;
    const [known, amounts] = [this.#cards, this.#amounts];
    const eyes = eyesInUnits.map(([x, y, z]) => vec3(x, y, z).mul(metresPerUnit));
    const trees: Tree[] = [];
    yield* eachItem(this.#trees, (tree) => {
      if (eyes.some(({ x, z }) => Math.hypot(tree.start.x - x, tree.start.z - z) < range + CROWN_METRES))
        trees.push(tree);
    });
    const inRange: { card: Card; away: number }[] = [];
    for (const tree of trees) {
      if (!known.has(tree)) known.set(tree, yield* choosingCards(tree, amounts, seed, metresPerUnit));
      for (const card of known.get(tree)!) {
        const away = eyes.reduce((least, eye) => Math.min(least, length(card.columns[3].sub(eye))), Infinity);
        if (away < range + STEP_METRES) inRange.push({ card, away });
      }
      yield;
    }
    const near = yield* sorted(inRange, (a, b) => a.away - b.away);
    if (this.disposed) return;

    for (const kind of CARD_KINDS) counts[kind] = 0;
    Object.assign(this.#uniforms, { range, metresPerUnit });
    for (const { card, away } of near) {
      if (counts[card.kind] === this.#limits.capacity) {
        // In a dense stand the range draws in, so that cards still shrink away and do not pop.
        this.#uniforms.range = Math.max(away - STEP_METRES, 1);
        break;
      }
      const { matrices } = this.#batches.get(card.kind)!;
      let at = 16 * counts[card.kind]++;
      for (const { x, y, z } of card.columns) {
        matrices[at++] = x / metresPerUnit;
        matrices[at++] = y / metresPerUnit;
        matrices[at++] = z / metresPerUnit;
        matrices[at] = +(at++ % 16 === 15);
      }
    }
    for (const [kind, { show }] of this.#batches) show(counts[kind]);
  }
}
