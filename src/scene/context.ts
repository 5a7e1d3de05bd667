import type { SceneHost, Sun, View } from './host.ts';
import { weatherOf, type Weather } from './weather.ts';

/** What a scene's shaders share in one frame: its sun, camera, clock and weather. */
export class SceneContext {
  readonly weather: Weather;
  readonly view: View = { known: false, eye: [0, 0, 0], forward: [0, 0, 0], origin: [0, 0, 0] };
  readonly sun: Sun = {
    light: undefined,
    direction: [0, 1, 0],
    irradiance: [0, 0, 0],
    shadowMatrix: new Float32Array(16),
    shadowDistance: 0,
    shadowTexelSize: 0,
    shadowNormalBias: 0,
  };
  /** The shading struct `World`, field by field. */
  readonly world: Float32Array = new Float32Array(12);
  /** Counts refreshes. */
  frame = 0;
  /** A survey refreshes this before each frame, so a draw need not. */
  watched = false;
  readonly #host: SceneHost;
  #engineFrame = -1;

  constructor(host: SceneHost) {
    this.#host = host;
    this.weather = weatherOf(host.scene);
  }

  refresh(): void {
    const { sun, view, world, weather } = this;
    this.#host.readWorld(sun, view);
    if (!sun.light) {
      sun.irradiance.fill(0);
      sun.direction.fill(0)[1] = 1;
      sun.shadowDistance = 0;
    }
    world.set(sun.direction, 0);
    world[3] = performance.now() / 1000;
    world.set(sun.irradiance, 4);
    world[7] = weather.overcast;
    world.set(view.origin, 8);
    world[11] = weather.wetness;
    this.frame++;
  }

  /** For a patcher, before a draw. */
  refreshFor(engineFrame: number): this {
    if (!this.watched && engineFrame !== this.#engineFrame) this.refresh();
    this.#engineFrame = engineFrame;
    return this;
  }
}
