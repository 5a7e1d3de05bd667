/** The one context of a scene. Whatever features need to know of it, or of one another, they find here. */
import { tierOfDevice, type Tier } from '../core/tier.ts';
import { TIME_PERIOD_SECONDS } from '../shading/weather/clock.ts';
import type { Device } from './device.ts';
import { Facts } from './facts.ts';
import type { SceneHost, Shot, Sun, View } from './host.ts';
import { Sky } from './sky.ts';
import { createSun, holdsForMost, sunReader } from './sun.ts';
import type { Survey } from './survey.ts';
import { copyView, createView, Viewers } from './viewers.ts';
import { weatherOf, type Weather } from './weather.ts';

/** A breeze, in which leaves stir and trunks hardly do. */
const DEFAULT_WIND = 0.3;

export class SceneContext {
  readonly weather: Weather;
  readonly facts: Facts = new Facts();
  readonly sun: Sun = createSun();
  readonly sky: Sky = new Sky();
  readonly viewers: Viewers = new Viewers();
  /** The viewer whose light is being drawn. */
  viewer: View = this.viewers.all[0];
  /** A copy of that viewer which is always the same object, so that shaders can be bound to it. */
  readonly view: View = createView();
  /** The camera that is drawing, which may be a minimap's or one eye's. */
  readonly lens: View = createView();
  /** False while a camera that draws only an overlay is drawing. */
  lensSeesWorld = true;
  /** The shading struct `World`, field by field. */
  readonly world: Float32Array = new Float32Array(12);
  /** Goes up whenever what shaders read may have changed. */
  frame = 0;
  /** How often a camera has drawn the scene while a feature watched it. */
  shots = 0;
  /** When a call last resolved while frames were being drawn. */
  calledInPlayAtMs: number = -Infinity;
  /** Meshes, materials, roles and ground. It exists while a feature watches the scene. */
  survey: Survey | undefined;
  readonly #host: SceneHost;
  readonly #readSun: (afresh: boolean) => void;
  readonly #origin: [number, number, number] = [0, 0, 0];
  readonly #named = new WeakSet<object>();
  #device: Device | undefined;
  #tier: Tier | undefined;
  #engineFrame = -1;

  constructor(host: SceneHost) {
    this.#host = host;
    this.#readSun = sunReader(host, this.sun);
    this.weather = weatherOf(host.scene);
  }

  get device(): Device {
    return (this.#device ??= this.#host.readDevice());
  }

  /** The quality of every feature that is not given one. */
  get tier(): Tier {
    return (this.#tier ??= tierOfDevice(() => this.#host.gpuName()));
  }

  get metresPerUnit(): number {
    return this.facts.metresPerUnit.latest ?? this.survey?.metresPerUnit ?? 1;
  }

  get wind(): number {
    return this.facts.wind.latest ?? DEFAULT_WIND;
  }

  /** A few of the largest meshes, which tell the lights and cameras of the world from those of an overlay. */
  get landmarks(): readonly object[] {
    return this.survey?.landmarks ?? NO_MESHES;
  }

  /** Before a camera draws. True if it is a viewer's own, and so may move that viewer's light and shadows. */
  enter(shot: Shot): boolean {
    const { lens } = this;
    lens.camera = shot.camera;
    this.#host.readView(lens);
    this.lensSeesWorld = holdsForMost(this.landmarks, this.#lensSees);
    this.show(this.viewers.assign(shot, lens, this.lensSeesWorld, this.metresPerUnit));
    return this.viewer.camera === shot.camera;
  }

  /** Outside a frame: finds the viewers and the sun as the next frame will have them. */
  lookAhead(): void {
    const shots = this.#host.expectedShots();
    // Twice, since a second camera is known for a second player only once the first has drawn again.
    for (const shot of [...shots, ...shots]) this.enter(shot);
    for (const viewer of this.viewers.all) if (viewer.camera) this.#host.readView(viewer);
    this.show(this.viewers.all[0]);
    copyView(this.view, this.lens);
    this.refresh(true);
  }

  /** Makes a viewer the one whose light is drawn. */
  show(viewer: View): void {
    copyView((this.viewer = viewer), this.view);
    this.frame++;
  }

  /** Reads the sun, the sky, the clock and the weather. */
  refresh(afresh = false): void {
    const { sun, world, weather } = this;
    this.#readSun(afresh);
    this.sky.refresh(afresh);
    if (this.facts.sunShadows.latest) sun.shadowDistance = 0;
    this.#host.readOrigin(this.#origin);
    world.set(sun.direction, 0);
    world[3] = (performance.now() / 1000) % TIME_PERIOD_SECONDS;
    world.set(sun.irradiance, 4);
    world[7] = weather.overcast;
    world.set(this.#origin, 8);
    world[11] = weather.wetness;
    this.frame++;
  }

  /** For a patcher, before a draw. A survey has refreshed everything already. */
  refreshFor(engineFrame: number): this {
    if (!this.survey && engineFrame !== this.#engineFrame) this.refresh();
    this.#engineFrame = engineFrame;
    return this;
  }

  /** Warns of a thing once, however many features meet it. */
  warnOnce(thing: object, message: string): void {
    if (this.#named.has(thing)) return;
    this.#named.add(thing);
    console.warn(`oldgrowth: ${message}`);
  }

  readonly #lensSees = (mesh: object | undefined): boolean => this.#host.sees(this.lens.camera!, mesh);
}

const NO_MESHES: readonly object[] = [];
