import { Color, type Fog as LinearFog, type FogExp2 } from 'three';
import { Loan } from '../../core/loan.ts';
import type { Rgb } from '../../core/part.ts';
import type { Fog, FogHost } from '../../features/forest/fog.ts';
import type { AnyRenderer, ThreeHost } from './host.ts';

interface Clearing extends AnyRenderer {
  getClearColor(target: never): unknown;
  getClearAlpha(): number;
  setClearColor(color: Color, alpha: number): void;
}

export class ThreeFog implements FogHost {
  protected readonly host: ThreeHost<Clearing>;
  readonly #color = new Loan('color', new Color());
  readonly #background = new Loan('background', new Color());
  /** The scene's background if that is a colour, and otherwise the renderer's. */
  readonly #behind = new Color();
  #isClearTinted = false;

  constructor(host: ThreeHost<Clearing>) {
    this.host = host;
  }

  read(fog: Fog): boolean {
    const { scene, renderer } = this.host;
    const own = scene.fog as (LinearFog & FogExp2) | null;
    this.dispose();
    if ((scene.background as Color | null)?.isColor) this.#behind.copy(scene.background as Color);
    else renderer.getClearColor(this.#behind as never);
    this.#behind.toArray(fog.background);
    (own?.color ?? this.#behind).toArray(fog.color);
    if (!own) return false;
    fog.power = own.isFogExp2 ? 2 : 0;
    fog.density = own.density;
    fog.start = own.near;
    fog.end = own.far;
    return true;
  }

  tint(fog: Rgb, background: Rgb): void {
    const { scene, renderer } = this.host;
    const behind = this.#background.value.fromArray(background).multiply(this.#behind);
    if (scene.fog) {
      this.#color.value.fromArray(fog).multiply(scene.fog.color);
      this.#color.lend(scene.fog);
    }
    if ((this.#isClearTinted = !scene.background)) renderer.setClearColor(behind, renderer.getClearAlpha());
    else if ((scene.background as Color).isColor) this.#background.lend(scene);
    this.host.afterShot = this.#recall;
  }

  dispose(): void {
    const { renderer } = this.host;
    this.#color.recall();
    this.#background.recall();
    if (this.#isClearTinted) renderer.setClearColor(this.#behind, renderer.getClearAlpha());
    this.#isClearTinted = false;
  }

  readonly #recall = (): void => this.dispose();
}
