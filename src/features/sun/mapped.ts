/** Shadows from cascaded maps. */
import { readFacet, shadowSunlight } from '../../generated/sun/shadow.ts';
import type { Effect, EngineTexture } from '../../patch/effect.ts';
import type { TrackedMesh } from '../../scene/tracker.ts';
import { Cascade, reachOf } from './cascades.ts';
import { Casters } from './casters.ts';
import type { ShadowMaps, SunEngine } from './engine.ts';
import { Frame } from './frame.ts';
import type { SunMode } from './mode.ts';
import type { SunSettings } from './options.ts';
import type { CasterPolicy } from './policy.ts';

/** Radians. It moves the shadow of a 30 m tree by a third of the finest texel. */
const LEAST_TURN = 2e-4;

export class MappedShadows implements SunMode {
  readonly redraws: number[];
  readonly #engine: SunEngine;
  readonly #settings: SunSettings;
  readonly #policy: CasterPolicy;
  readonly #frame: Frame;
  readonly #cascades: Cascade[];
  readonly #casters: Casters;
  readonly #depths: EngineTexture = { kind: 'engine', native: undefined };
  readonly #ranges: EngineTexture = { kind: 'engine', native: undefined };
  readonly #reaches = new Float32Array(4);
  readonly #toClip = new Float64Array(16);
  #maps: ShadowMaps;
  #frames = 0;

  constructor(engine: SunEngine, settings: SunSettings, policy: CasterPolicy) {
    this.#engine = engine;
    this.#settings = settings;
    this.#policy = policy;
    this.#frame = new Frame(settings.angle, LEAST_TURN);
    this.#cascades = Array.from({ length: settings.cascades }, (_, index) => new Cascade(index, settings.mapSize));
    this.#casters = new Casters(engine, policy, this.#frame, this.#cascades, (drawn) => this.#maps.release(drawn));
    this.#maps = this.#createMaps();
    this.redraws = this.#cascades.map(() => 0);
  }

  effect(own: { solid: boolean }): Effect {
    const { cascades: count, mapSize: texels, mostTaps } = this.#settings;
    const [first, second = first, third = first, fourth = first] = this.#cascades.map(({ uniform }) => uniform);
    const policy = this.#policy;
    const cascades = {
      first,
      second,
      third,
      fourth,
      reaches: this.#reaches,
      count,
      texels,
      mostTaps,
      get metresPerUnit() {
        return policy.metresPerUnit;
      },
    };
    return {
      kind: 'shadow',
      steps: { surface: [readFacet], sun: [shadowSunlight] },
      inputs: Object.assign(own, { frame: this.#frame, cascades, depths: this.#depths, ranges: this.#ranges }),
    };
  }

  update(inScene: ReadonlyMap<object, TrackedMesh>, thorough: boolean): boolean {
    const state = this.#engine.host.context;
    const { light, irradiance } = state.sun;
    const { ground, metresPerUnit } = this.#policy;
    const { cascades: count, distance } = this.#settings;
    const shining = light && irradiance[0] + irradiance[1] + irradiance[2] > 0 && state.weather.overcast < 1;
    for (let i = 0; i < 4; i++) this.#reaches[i] = shining ? reachOf(i, count, distance) / metresPerUnit : 0;
    if (!shining) return true;
    if (this.#maps.lost) {
      this.#maps.dispose();
      this.#maps = this.#createMaps();
    }

    const frame = ++this.#frames;
    this.#frame.follow(state, ground, metresPerUnit);
    for (let i = 0; i < count; i++) this.#cascades[i].follow(this.#frame, this.#reaches[i]);
    this.#casters.check(inScene, light, frame, thorough);
    let complete = true;
    for (let i = 0; i < count; i++) {
      const cascade = this.#cascades[i];
      if (thorough ? cascade.redraw === 'no' : !cascade.isDue(frame)) continue;
      cascade.toClip(this.#frame, this.#maps.halfDepth, this.#maps.topFirst, this.#toClip);
      this.#casters.cull(cascade, this.#toClip);
      const drawn = this.#maps.draw(i, this.#casters.batches, this.#casters.meshes, this.#toClip);
      cascade.markDrawn(frame, drawn);
      this.redraws[i]++;
      complete &&= drawn;
    }
    return complete;
  }

  dispose(): void {
    this.#maps.dispose();
  }

  #createMaps(): ShadowMaps {
    const maps = this.#engine.createMaps(this.#settings.mapSize, this.#settings.cascades);
    this.#depths.native = maps.depths;
    this.#ranges.native = maps.ranges;
    for (const cascade of this.#cascades) cascade.redraw = 'now';
    return maps;
  }
}
