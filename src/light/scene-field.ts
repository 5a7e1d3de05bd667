/** The light of a running scene: one field for each viewer, all solved from the same occluders. */
import type { Work } from '../core/slices.ts';
import type { DataTexture } from '../core/texture.ts';
import type { Tier } from '../core/tier.ts';
import type { SceneContext } from '../scene/context.ts';
import type { SceneHost, View } from '../scene/host.ts';
import type { SurveyedMaterial } from '../scene/materials.ts';
import { PerViewer } from '../scene/viewers.ts';
import { SceneSky } from './daylight.ts';
import type { LightField } from './field.ts';
import { LiveField, type LiveFieldOptions } from './live.ts';
import { OccluderPicker, type OccluderOptions, type Picked } from './occluders.ts';
import type { FieldScene } from './scene.ts';
import { FIELD_TIERS, spareColumns } from './tiers.ts';

export interface SceneFieldOptions
  extends Omit<FieldScene, 'occluders'>, OccluderOptions, Pick<LiveFieldOptions, 'workerUrl' | 'onProgress' | 'baked'> {
  /** How fine the light field is. Default: `low` on a phone, and `medium` otherwise. */
  quality?: Tier;
}

/** A field's texture is three times as wide as the field. */
const TEXELS_A_COLUMN = 3;

function tierFor({ tier, device }: SceneContext, wanted: Tier | undefined): Tier {
  // The solve runs on the CPU, so a fast GPU is no reason to make it eight times as long.
  const chosen = wanted ?? (tier === 'high' ? 'medium' : tier);
  const { columns } = FIELD_TIERS[chosen];
  return TEXELS_A_COLUMN * (columns + spareColumns(columns) + 1) > device.maxTexture3dSize ? 'medium' : chosen;
}

class ViewerField extends LiveField {
  advancedAtMs = performance.now();
}

export class SceneField {
  readonly picker: OccluderPicker;
  readonly sky: SceneSky = new SceneSky();
  readonly #host: SceneHost;
  readonly #options: SceneFieldOptions;
  readonly #fields: PerViewer<ViewerField>;
  /** With two viewers, materials take turns at two fields, whose textures must stay uploaded meanwhile. */
  readonly #held: DataTexture[] = [];
  #scene: FieldScene | undefined;
  #sent: Omit<Picked, 'occluders'> | undefined;
  #pickedWithCamera = false;
  #hasChanged = false;

  constructor(host: SceneHost, options: SceneFieldOptions, onError: (error: Error) => void) {
    const { context } = host;
    const { workerUrl, baked, onProgress } = options;
    const tier = tierFor(context, options.quality);
    this.#host = host;
    this.#options = options;
    this.picker = new OccluderPicker(context, options);
    this.#fields = new PerViewer(context.viewers, (viewer) => {
      const isMain = viewer === context.viewers.all[0];
      // A player who joins after the scene has changed would find the baked light stale.
      const field = new ViewerField({
        tier,
        workerUrl,
        baked: this.#hasChanged ? undefined : baked,
        onError,
        onProgress: isMain ? onProgress : undefined,
      });
      if (this.#scene) field.setScene(this.#scene);
      return field;
    });
  }

  get main(): LightField {
    return this.#fields.main;
  }

  /** The one that is being drawn. */
  get shown(): ViewerField {
    return this.of(this.#host.context.viewer);
  }

  /** The inputs of `readField`, and `others`. They are getters, so the result must not be spread. */
  inputs(others: object = {}): object {
    const shown = (): ViewerField => this.shown;
    return {
      ...others,
      open: this.sky,
      get atlas() {
        return shown().texture;
      },
      get places() {
        return shown().layout;
      },
    };
  }

  /** Until a viewer's own field has any light, the main one's is the best there is. */
  of(viewer: View): ViewerField {
    const own = this.#fields.kept.get(viewer);
    return own?.isLit ? own : this.#fields.main;
  }

  *surveyed(materials: readonly SurveyedMaterial[], asked: boolean): Work {
    const { viewers, metresPerUnit } = this.#host.context;
    this.#fields.main.prepare();
    this.#pickedWithCamera = !!viewers.all[0].camera;
    const { occluders, weighty, slight } = yield* this.picker.pick(materials);
    const same = weighty === this.#sent?.weighty && (!asked || slight === this.#sent.slight);
    if (same && metresPerUnit === this.#scene!.metresPerUnit) return;
    const { trees, canopy, groundHeight, groundColor } = this.#options;
    this.#hasChanged ||= this.#fields.main.isLit;
    this.#sent = { weighty, slight };
    this.#scene = { occluders, trees, canopy, groundHeight, groundColor, metresPerUnit };
    for (const field of this.#fields.kept.values()) field.setScene(this.#scene);
    for (const viewer of viewers.all) this.#follow(viewer);
  }

  /** Before a viewer's own camera draws. Returns the seconds since it last did. */
  advance(): number {
    const { viewer, survey } = this.#host.context;
    // On three the camera, and so the player, is not known before the first frame.
    if (this.#scene && !this.#pickedWithCamera) survey!.invalidate();
    this.#pickedWithCamera = true;
    this.#fields.prune();
    const field = this.#follow(viewer);
    const seconds = (performance.now() - field.advancedAtMs) / 1000;
    field.advancedAtMs += seconds * 1000;
    field.advance(seconds);
    if (this.#fields.kept.size > 1 || this.#held.length) this.#hold();
    return seconds;
  }

  async settled(): Promise<void> {
    const { viewers } = this.#host.context;
    this.#fields.prune();
    await Promise.all(
      viewers.all.map((viewer) =>
        this.#follow(viewer)
          .settled()
          .catch((error) => {
            if (viewers.all.includes(viewer)) throw error;
          }),
      ),
    );
  }

  dispose(): void {
    // The main one is made if need be, so that whatever asks for it later finds it stopped.
    this.#fields.main.dispose();
    this.#fields.dispose();
    this.#host.textures.release(this.#held);
  }

  #follow(viewer: View): ViewerField {
    const { light, direction } = this.#host.context.sun;
    this.sky.follow(this.#host.context);
    const field = this.#fields.of(viewer);
    field.setDaylight(light ? direction : null, this.sky.weights);
    if (viewer.camera) field.setFocus(viewer.eye[0], viewer.eye[1], viewer.eye[2]);
    return field;
  }

  #hold(): void {
    const fields = this.#fields.kept.size > 1 ? [...this.#fields.kept.values()] : [];
    const textures = fields.map((field) => field.texture);
    if (textures.length === this.#held.length && textures.every((texture) => this.#held.includes(texture))) return;
    const before = this.#held.splice(0);
    textures.forEach((texture, slot) => this.#host.textures.bind(this.#held, slot, texture));
    this.#host.textures.release(before);
  }
}
