/** Shadows with no caster pass. This module is loaded only when it is asked for. */
import type { Work } from '../../core/slices.ts';
import { readField } from '../../generated/light/forest.ts';
import { dappleSunlight, readDapple } from '../../generated/sun/dapple.ts';
import { SceneField } from '../../light/scene-field.ts';
import type { Effect } from '../../patch/effect.ts';
import type { SceneHost, View } from '../../scene/host.ts';
import type { SurveyedMaterial } from '../../scene/survey.ts';
import { PerViewer } from '../../scene/viewers.ts';
import { FLECK_TILE_METRES } from '../../shading/sun/dapple.ts';
import type { SunEngine } from './engine.ts';
import { fleckTexture } from './flecks.ts';
import { Frame } from './frame.ts';
import type { SunMode } from './mode.ts';
import type { SunSettings } from './options.ts';
import type { CasterPolicy } from './policy.ts';
import { Stems, TrunkMap } from './trunks.ts';

/** Radians. It moves the shadow of a trunk 20 m up by a quarter of a texel. */
const LEAST_TURN = 1e-3;
/** What a material reads until a field is on it. */
const NO_FIELD = new Float32Array(16);

/** One viewer's inputs of `readDapple`. */
class ViewerDapple {
  readonly frame: Frame;
  readonly #map = new TrunkMap();
  readonly trunks = this.#map.texture;
  readonly place = { trunkCentre: this.#map.offset, metresPerUnit: 1, inTile: [0, 0] };

  constructor(angle: number) {
    this.frame = new Frame(angle, LEAST_TURN);
  }

  follow({ context }: SceneHost, viewer: View, { ground }: CasterPolicy, stems: Stems): void {
    const { metresPerUnit } = context;
    this.frame.follow(context, viewer, ground);
    this.#map.follow(this.frame, stems, metresPerUnit);
    this.place.metresPerUnit = metresPerUnit;
    for (let i = 0; i < 2; i++) this.place.inTile[i] = (this.frame.place[i] * metresPerUnit) % FLECK_TILE_METRES;
  }

  dispose(): void {}
}

export class DappledShadows implements SunMode {
  readonly redraws: readonly number[] = [];
  edition = 0;
  readonly #host: SceneHost;
  readonly #settings: SunSettings;
  readonly #policy: CasterPolicy;
  readonly #stems = new Stems();
  readonly #dapples: PerViewer<ViewerDapple>;
  /** A field of our own, for as long as the scene has no `lightForest`. */
  #own: SceneField | undefined;
  #hasSettled = false;

  constructor({ host }: SunEngine, settings: SunSettings, policy: CasterPolicy) {
    this.#host = host;
    this.#settings = settings;
    this.#policy = policy;
    this.#dapples = new PerViewer(host.context.viewers, () => new ViewerDapple(settings.angle));
  }

  effects(): Effect[] {
    const fixed = { flecks: fleckTexture(), field: NO_FIELD };
    const inputs = this.#dapples.shown(this.#host.context, fixed, ['frame', 'place', 'trunks']);
    const dapple: Effect = { kind: 'shadow', steps: { surface: [readDapple], sun: [dappleSunlight] }, inputs };
    return this.#own
      ? [dapple, { kind: 'light', steps: { surface: [readField] }, inputs: this.#own.inputs() }]
      : [dapple];
  }

  *surveyed(materials: readonly SurveyedMaterial[], asked: boolean): Work {
    const { quality, casters: occluders, workerUrl } = this.#settings;
    const onError = (error: Error): unknown => this.#hasSettled && reportError(error);
    if (!this.#own === !this.#host.context.facts.fields.latest) {
      this.#own?.dispose();
      this.#own = this.#own ? undefined : new SceneField(this.#host, { quality, occluders, workerUrl }, onError);
      this.edition++;
    }
    yield* this.#stems.read(this.#policy);
    if (this.#own) yield* this.#own.surveyed(materials, asked);
  }

  frame(): void {
    const { viewer } = this.#host.context;
    this.#dapples.prune();
    this.#dapples.of(viewer).follow(this.#host, viewer, this.#policy, this.#stems);
    this.#own?.advance();
  }

  async settled(): Promise<void> {
    const { viewers, facts } = this.#host.context;
    const own = this.#own;
    for (const viewer of viewers.all) this.#dapples.of(viewer).follow(this.#host, viewer, this.#policy, this.#stems);
    await (own ?? facts.fields.latest)?.settled().catch((error) => {
      // A field that was given up, for another or for none, has not failed.
      if (own && own === this.#own) throw error;
    });
    this.#hasSettled = true;
  }

  dispose(): void {
    this.#own?.dispose();
    this.#own = undefined;
  }
}
