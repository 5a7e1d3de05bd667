/** Shadows with no caster pass. This module is loaded only when it is asked for. */
import { fieldInputs, type SharedInputs } from '../forest/effects.ts';
import { Forest, forestsOf } from '../forest/forest.ts';
import { dappleSunlight, readDapple } from '../../generated/sun/dapple.ts';
import { readField } from '../../generated/light/forest.ts';
import type { Effect } from '../../patch/effect.ts';
import type { SceneHost } from '../../scene/host.ts';
import { FLECK_TILE_METRES } from '../../shading/sun/dapple.ts';
import type { SunEngine } from './engine.ts';
import { fleckTexture } from './flecks.ts';
import { Frame } from './frame.ts';
import type { SunMode } from './mode.ts';
import type { SunSettings } from './options.ts';
import type { CasterPolicy } from './policy.ts';
import { TrunkMap } from './trunks.ts';

/** Radians. It moves the shadow of a trunk 20 m up by a quarter of a texel. */
const LEAST_TURN = 1e-3;
/** What a material reads until a field is on it. */
const NO_FIELD = new Float32Array(16);

const lendField = ({ field }: SharedInputs): Effect[] => [
  { kind: 'light', steps: { surface: [readField] }, inputs: fieldInputs(field) },
];

export class DappledShadows implements SunMode {
  readonly redraws: readonly number[] = [];
  readonly #host: SceneHost;
  readonly #settings: SunSettings;
  readonly #policy: CasterPolicy;
  readonly #frame: Frame;
  readonly #trunks = new TrunkMap();
  readonly #place = { trunkCentre: this.#trunks.offset, metresPerUnit: 1, inTile: [0, 0] };
  /** A field of our own, for as long as the scene has no `lightForest`. */
  #own: { forest: Promise<Forest>; stop: AbortController } | undefined;

  constructor({ host }: SunEngine, settings: SunSettings, policy: CasterPolicy) {
    this.#host = host;
    this.#settings = settings;
    this.#policy = policy;
    this.#frame = new Frame(settings.angle, LEAST_TURN);
  }

  effect(): Effect {
    return {
      kind: 'shadow',
      steps: { surface: [readDapple], sun: [dappleSunlight] },
      inputs: {
        frame: this.#frame,
        place: this.#place,
        flecks: fleckTexture(),
        trunks: this.#trunks.texture,
        field: NO_FIELD,
      },
    };
  }

  update(_inScene: unknown, thorough: boolean): boolean {
    const state = this.#host.context;
    const { ground, metresPerUnit } = this.#policy;
    if (forestsOf(this.#host).size) this.dispose();
    else if (!this.#own) this.#solveOwnField(!thorough);
    this.#frame.follow(state, ground, metresPerUnit);
    this.#trunks.follow(this.#frame, this.#policy, state.sun.light);
    this.#place.metresPerUnit = metresPerUnit;
    for (let i = 0; i < 2; i++) this.#place.inTile[i] = (this.#frame.place[i] * metresPerUnit) % FLECK_TILE_METRES;
    return true;
  }

  async settled(): Promise<void> {
    const own = this.#own;
    try {
      await Promise.all([...(own ? [await own.forest] : forestsOf(this.#host))].map((forest) => forest.settled()));
    } catch (error) {
      // A field that was given up, for another or for none, has not failed.
      if (own && !own.stop.signal.aborted) throw error;
    }
  }

  dispose(): void {
    this.#own?.stop.abort();
    this.#own?.forest.then((forest) => forest.dispose()).catch(() => {});
    this.#own = undefined;
  }

  #solveOwnField(unattended: boolean): void {
    const { quality, casters, metresPerUnit, workerUrl } = this.#settings;
    const stop = new AbortController();
    const options = { quality, occluders: casters, metresPerUnit, workerUrl, adaptation: false, signal: stop.signal };
    const forest = Forest.light(this.#host, options, lendField);
    forest.catch((error) => unattended && !stop.signal.aborted && reportError(error));
    this.#own = { forest, stop };
  }
}
