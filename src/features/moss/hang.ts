/** hangMoss, for any engine. */
import { facingEffect, leafEffect, THIN_LEAF } from '../forest/leaf.ts';
import { hangCard, tangleSurface } from '../../generated/moss/cards.ts';
import type { Tier } from '../../light/tiers.ts';
import { attachEffect } from '../../patch/attach.ts';
import type { Effect } from '../../patch/effect.ts';
import type { SceneHost } from '../../scene/host.ts';
import { remember } from '../../core/remember.ts';
import type { DataTexture } from '../../core/texture.ts';
import { decorations } from '../../scene/placements.ts';
import type { SurveyedMaterial } from '../../scene/survey.ts';
import { automaticTier } from '../../textures/tier.ts';
import { wetEffect } from '../../scene/wet.ts';
import { length, vec3 } from '../../shading/gpu.ts';
import { drawMossCards } from './card-atlas.ts';
import { MossCapability } from './capability.ts';
import { CARD_KINDS, cardShape, type CardKind, type CardShape } from './card-shapes.ts';
import { cardsOf, type Card } from './cards.ts';
import { checked, DEFAULT_AMOUNTS, type HangMossOptions, type HangMossValues, type MossAmounts } from './options.ts';
import type { Tree } from './trees.ts';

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
/** From a trunk to the end of its longest limb. */
const CROWN_METRES = 12;
/** Under a half, so that strands outlast their mips. */
const ALPHA_CUTOFF = 0.4;

export class HangingMoss extends MossCapability<HangMossOptions> {
  /** How many cards of each kind are drawn now. */
  readonly counts: Record<CardKind, number> = { sleeve: 0, beard: 0, fern: 0 };
  readonly #tier = TIERS[this.options.quality ?? automaticTier()];
  /** The shading struct `MossCards`. */
  readonly #uniforms = { eye: this.state.view.eye, range: 1, wind: 0, hidden: 0, metresPerUnit: 1 };
  readonly #chosenAt = [NaN, NaN, NaN];
  readonly #batches = new Map<CardKind, { matrices: Float32Array; show(count: number): void }>();
  #values = { ...DEFAULT_AMOUNTS, wind: 0.3, ...this.options };
  /** What `#cards` were chosen for. */
  #amounts: Required<MossAmounts> = this.#values;
  #trees: readonly Tree[] = [];
  #cards = new WeakMap<Tree, Card[]>();
  #removeDrawer: (() => void) | undefined;

  static async hang(host: SceneHost, options: HangMossOptions, createDrawer: CreateCardDrawer): Promise<HangingMoss> {
    const moss = new HangingMoss(host, checked('hangMoss', options));
    moss.#addMeshes(createDrawer);
    await moss.start();
    // Once more, so that lightForest meets the cards.
    await moss.settled();
    return moss;
  }

  /** Shows in the next frame. */
  set(values: HangMossValues): void {
    this.#values = { ...this.#values, ...checked('hangingMoss.set', values) };
    const { age, climate } = this.#values;
    // An age of 0 only hides the cards, so that a before-and-after view can switch at every draw.
    if (!age || (age === this.#amounts.age && climate === this.#amounts.climate)) return;
    this.#amounts = { age, climate };
    this.#cards = new WeakMap();
    this.#chosenAt.fill(NaN);
  }

  protected suits({ role }: SurveyedMaterial): boolean {
    return role === 'bark' || role === 'plant';
  }

  protected cover(chosen: readonly SurveyedMaterial[]): void {
    const bodies = chosen.flatMap(({ role, placements }) =>
      placements
        .filter(
          ({ visible, decoration, animated, fault, distant }) =>
            visible && !(decoration || animated || fault || distant),
        )
        // A tree that moves is falling or carried. Instances that change are only being culled.
        .filter(({ moves, transforms }) => !moves || transforms.length > 16)
        .filter(({ mesh, material }) => this.answer(mesh, material) !== false)
        .map((placement) => ({ ...placement, leafy: role === 'plant' })),
    );
    const trees = this.changedTrees(bodies);
    if (!trees) return;
    this.#trees = trees;
    this.#chosenAt.fill(NaN);
  }

  protected frame(): void {
    const { eye, known } = this.state.view;
    const at = this.#chosenAt;
    this.#uniforms.wind = this.#values.wind;
    this.#uniforms.hidden = +!this.#values.age;
    const moved = Math.sqrt((eye[0] - at[0]) ** 2 + (eye[1] - at[1]) ** 2 + (eye[2] - at[2]) ** 2);
    if (moved * this.metresPerUnit < STEP_METRES) return;
    if (known) at.splice(0, 3, ...eye);
    this.#showNearest();
  }

  protected remove(): void {
    this.#removeDrawer?.();
    this.#removeDrawer = undefined;
    for (const kind of CARD_KINDS) this.counts[kind] = 0;
  }

  #addMeshes(createDrawer: CreateCardDrawer): void {
    const { texels, capacity } = this.#tier;
    const shape = { kind: '2d', format: 'srgba8', wrap: 'clamp', mipmaps: true, depth: 1, version: 0 } as const;
    // The name tells lightForest that these are leaves.
    const drawer = createDrawer(
      'oldgrowth moss foliage',
      { ...shape, ...drawMossCards(texels, this.options.seed ?? 0) },
      ALPHA_CUTOFF,
    );
    const hanging: Effect = {
      kind: 'wind',
      varyings: true,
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
      leafEffect(THIN_LEAF, this.state.sun),
      wetEffect,
    );
    this.#removeDrawer = () => (detach(), drawer.dispose());
    for (const kind of CARD_KINDS) {
      const matrices = new Float32Array(16 * capacity);
      const { mesh, show } = drawer.addMesh(`oldgrowth moss ${kind}s`, cardShape(kind), matrices);
      decorations.add(mesh);
      this.#batches.set(kind, { matrices, show });
    }
  }

  #showNearest(): void {
    const { metresPerUnit, counts } = this;
    const { seed = 0, range = this.#tier.range } = this.options;
    const eye = vec3(...this.state.view.eye).mul(metresPerUnit);
    const near = this.#trees
      .filter(({ start }) => Math.sqrt((start.x - eye.x) ** 2 + (start.z - eye.z) ** 2) < range + CROWN_METRES)
      .flatMap((tree) => remember(this.#cards, tree, () => cardsOf(tree, this.#amounts, seed, metresPerUnit)))
      .map((card) => ({ card, away: length(card.columns[3].sub(eye)) }))
      .filter(({ away }) => away < range + STEP_METRES)
      .sort((a, b) => a.away - b.away);

    for (const kind of CARD_KINDS) counts[kind] = 0;
    Object.assign(this.#uniforms, { range, metresPerUnit });
    for (const { card, away } of near) {
      if (counts[card.kind] === this.#tier.capacity) {
        // In a dense stand the range draws in, so that cards still shrink away and do not pop.
        this.#uniforms.range = Math.max(away - STEP_METRES, 1);
        break;
      }
      const values = card.columns.flatMap(({ x, y, z }, i) => [
        x / metresPerUnit,
        y / metresPerUnit,
        z / metresPerUnit,
        +(i === 3),
      ]);
      this.#batches.get(card.kind)!.matrices.set(values, 16 * counts[card.kind]++);
    }
    for (const [kind, { show }] of this.#batches) show(counts[kind]);
  }
}
