/** One viewer's cascaded maps. */
import type { Work } from '../../core/slices.ts';
import type { EngineTexture } from '../../patch/effect.ts';
import type { View } from '../../scene/host.ts';
import type { BatchKind } from './batches.ts';
import { Cascade, reachOf } from './cascades.ts';
import { Casters } from './casters.ts';
import type { ShadowMaps, SunEngine } from './engine.ts';
import { Frame } from './frame.ts';
import type { SunSettings } from './options.ts';
import type { CasterPolicy } from './policy.ts';

/** Radians. It moves the shadow of a 30 m tree by a third of the finest texel. */
const LEAST_TURN = 2e-4;

export class ViewerMaps {
  readonly redraws: number[];
  readonly casters: Casters;
  /** The inputs of `shadowSunlight`. */
  readonly frame: Frame;
  readonly cascades: { metresPerUnit: number };
  readonly depths: EngineTexture = { kind: 'engine', native: undefined };
  readonly ranges: EngineTexture = { kind: 'engine', native: undefined };
  readonly #engine: SunEngine;
  readonly #settings: SunSettings;
  readonly #policy: CasterPolicy;
  readonly #viewer: View;
  readonly #cascades: Cascade[];
  readonly #reaches = new Float32Array(4);
  readonly #toClip = new Float64Array(16);
  readonly #coldKinds: (BatchKind | undefined)[] = [undefined, 'solid', 'cutout', 'veil'];
  #maps: ShadowMaps;
  #frames = 0;
  #disposed = false;

  constructor(engine: SunEngine, settings: SunSettings, policy: CasterPolicy, viewer: View) {
    const { cascades: count, mapSize: texels, mostTaps } = settings;
    this.#engine = engine;
    this.#settings = settings;
    this.#policy = policy;
    this.#viewer = viewer;
    this.frame = new Frame(settings.angle, LEAST_TURN);
    this.#cascades = Array.from({ length: count }, (_, index) => new Cascade(index, texels));
    this.casters = new Casters(engine, policy, this.frame, this.#cascades, (drawn) => this.#maps.release(drawn));
    this.#maps = this.#createMaps();
    this.redraws = this.#cascades.map(() => 0);
    const [first, second = first, third = first, fourth = first] = this.#cascades.map(({ uniform }) => uniform);
    const layout = { first, second, third, fourth, reaches: this.#reaches, count, texels, mostTaps };
    this.cascades = { ...layout, metresPerUnit: 1 };
  }

  /** Before this viewer's frame. */
  update(): void {
    const isShining = this.#follow();
    this.casters.check();
    this.#frames++;
    for (let i = 0; isShining && i < this.#cascades.length; i++)
      if (this.#cascades[i].isDue(this.#frames)) this.#draw(this.#cascades[i]);
  }

  /** Leaves nothing for later frames. False if something is still compiling. */
  *catchingUp(): Work<boolean> {
    for (const _step of this.casters.checkingAll()) {
      yield;
      if (this.#disposed) return true;
    }
    yield* this.#warmingUp();
    let complete = true;
    for (const cascade of this.#cascades) {
      if (this.#disposed || !this.#follow()) return true;
      if (cascade.redraw !== 'no') complete = this.#draw(cascade) && complete;
      yield;
    }
    return complete;
  }

  dispose(): void {
    this.#disposed = true;
    this.#maps.dispose();
  }

  /** Compiles the passes, and then each kind of caster's program, in a step of its own. */
  *#warmingUp(): Work {
    const cascade = this.#cascades.at(-1)!;
    for (const kind of this.#coldKinds.splice(0)) {
      yield;
      if (this.#disposed || !this.#follow()) return;
      this.#cull(cascade);
      const batches = this.casters.batches.filter((batch) => batch.kind === kind).slice(0, 1);
      for (const batch of batches) batch.count = 1;
      if (batches.length || !kind) this.#maps.draw(cascade.index, batches, [], this.#toClip);
      cascade.redraw = 'now';
    }
    yield;
  }

  #cull(cascade: Cascade): void {
    cascade.toClip(this.frame, this.#maps.halfDepth, this.#maps.topFirst, this.#toClip);
    this.casters.cull(cascade, this.#toClip);
  }

  /** False while there is no sun to shade. */
  #follow(): boolean {
    const { context } = this.#engine.host;
    const { light, irradiance } = context.sun;
    const { cascades: count, distance } = this.#settings;
    const metresPerUnit = (this.cascades.metresPerUnit = context.metresPerUnit);
    const isShining = light && irradiance[0] + irradiance[1] + irradiance[2] > 0 && context.weather.overcast < 1;
    for (let i = 0; i < 4; i++) this.#reaches[i] = isShining ? reachOf(i, count, distance) / metresPerUnit : 0;
    if (!isShining) return false;
    if (this.#maps.lost) {
      this.#maps.dispose();
      this.#maps = this.#createMaps();
    }
    this.frame.follow(context, this.#viewer, this.#policy.ground);
    for (let i = 0; i < count; i++) this.#cascades[i].follow(this.frame, this.#reaches[i]);
    return true;
  }

  #draw(cascade: Cascade): boolean {
    this.#cull(cascade);
    const drawn = this.#maps.draw(cascade.index, this.casters.batches, this.casters.meshes, this.#toClip);
    cascade.markDrawn(this.#frames, drawn);
    this.redraws[cascade.index]++;
    return drawn;
  }

  #createMaps(): ShadowMaps {
    const maps = this.#engine.createMaps(this.#settings.mapSize, this.#settings.cascades);
    this.depths.native = maps.depths;
    this.ranges.native = maps.ranges;
    for (const cascade of this.#cascades) cascade.redraw = 'now';
    return maps;
  }
}
