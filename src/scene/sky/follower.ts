/** Keeps a context's sky as the scene's lights and environment map have it. */
import { SKY_PATCHES, SKY_RINGS, SKY_SECTORS } from '../../core/sky-patches.ts';
import { inSlices, pause } from '../../core/slices.ts';
import { mapped } from '../../core/steps.ts';
import type { SceneHost } from '../host.ts';
import { TEXTURE_PATIENCE_MS } from '../looks.ts';
import type { SkySource } from '../sky.ts';
import { cellsOf, meanOf, PatchSums } from './cells.ts';
import { SkyLight, type Environment, type SkyReader } from './reader.ts';

/** A map that is drawn again and again is read this often. */
const READ_INTERVAL_MS = 1000;
/** Materials are asked for their own maps once in this many updates, and only so many of them. */
const [UPDATES_A_VOTE, MOST_VOTERS] = [256, 256];

/** Makes `kept` the same as `now`. True if it was not. */
function changed(kept: Float32Array, now: ArrayLike<number>): boolean {
  let differs = false;
  for (let i = 0; i < kept.length; i++) {
    const value = Math.fround(now[i] || 0);
    differs ||= kept[i] !== value;
    kept[i] = value;
  }
  return differs;
}

interface ReadMap {
  cells: Float32Array;
  mean: number[];
  /** That of the irradiance map, or else `mean`. */
  litMean: number[];
}

export class SkyFollower implements SkySource {
  readonly #host: SceneHost;
  readonly #reader: SkyReader;
  readonly #sums = new PatchSums();
  readonly #environment: Environment = {
    map: undefined,
    loading: false,
    revision: undefined,
    mean: undefined,
    intensity: 0,
    toMap: new Float32Array(9),
  };
  readonly #lights: { now: SkyLight; kept: Float32Array }[] = [];
  readonly #kept = { toMap: new Float32Array(9), scale: new Float32Array(3), lights: 0 };
  readonly #scale = new Float32Array(3);
  /** The map's patches, before its intensity. */
  readonly #turned = new Float32Array(3 * SKY_PATCHES);
  #lightCount = 0;
  #typical: object | undefined;
  #updates = 0;
  #asked: Pick<Environment, 'map' | 'revision'> | undefined;
  #reading: Promise<void> | undefined;
  #readAtMs = -Infinity;
  /** It stands until the next has been read, so that the light does not blink. */
  #read: ReadMap | undefined;
  #shown: ReadMap | undefined;
  #resting = true;

  constructor(host: SceneHost, reader: SkyReader) {
    this.#host = host;
    this.#reader = reader;
  }

  update(afresh: boolean): void {
    this.#resting = false;
    if (afresh || this.#updates++ % UPDATES_A_VOTE === 0) this.#vote();
    const environment = this.#environment;
    this.#reader.readEnvironment(environment, this.#typical);
    if (!environment.map) this.#read = this.#asked = undefined;
    else if (!this.#reading && !environment.loading && this.#isUnread())
      if (afresh || environment.map !== this.#asked?.map || performance.now() - this.#readAtMs > READ_INTERVAL_MS)
        this.#reading = this.#readMap();

    const kept = this.#kept;
    const read = this.#read;
    let differs = changed(kept.toMap, environment.toMap) || read !== this.#shown;
    if (differs && read) this.#sums.turn(read.cells, kept.toMap, this.#turned);
    this.#shown = read;
    // The engine's own diffuse light sets the level, and the texels say where it comes from.
    const mean = (!this.#isUnread() && environment.mean) || read?.litMean;
    for (let i = 0; i < 3; i++) this.#scale[i] = read?.mean[i] ? (environment.intensity * mean![i]) / read.mean[i] : 0;
    differs = changed(kept.scale, this.#scale) || differs;

    this.#lightCount = 0;
    this.#reader.readLights(this.#nextLight, this.#typical);
    for (let i = 0; i < this.#lightCount; i++)
      differs = changed(this.#lights[i].kept, this.#lights[i].now.numbers) || differs;
    if (differs || kept.lights !== this.#lightCount) this.#sum();
  }

  async ready(): Promise<void> {
    const deadlineMs = performance.now() + TEXTURE_PATIENCE_MS;
    await this.#reading;
    for (; !this.#resting; await pause(30)) {
      this.#host.context.refresh(true);
      if (!this.#environment.loading || performance.now() > deadlineMs) break;
    }
    await this.#reading;
  }

  rest(): void {
    this.#resting = true;
    this.#typical = undefined;
    if (!this.#reading) this.#reader.rest?.();
  }

  #isUnread(): boolean {
    return this.#environment.map !== this.#asked?.map || this.#environment.revision !== this.#asked?.revision;
  }

  async #readMap(): Promise<void> {
    // Never inside the engine's frame.
    await pause();
    try {
      if (this.#resting) return;
      this.#reader.readEnvironment(this.#environment, this.#typical);
      const { map, revision, loading } = this.#environment;
      if (!map || loading) return;
      this.#asked = { map, revision };
      const [cells, lit = cells] = await inSlices(mapped(await this.#reader.drawPanoramas(map), cellsOf));
      this.#read = { cells, mean: meanOf(cells), litMean: meanOf(lit) };
    } catch (error) {
      if (!this.#resting) this.#host.context.warnOnce(this, `the environment map could not be read. ${error}`);
    } finally {
      this.#reading = undefined;
      this.#readAtMs = performance.now();
      if (this.#resting) this.rest();
      else this.update(false);
    }
  }

  /** Finds a lit material with the map that most of them have, which may be none. */
  #vote(): void {
    const votes = new Map<object | undefined, number>();
    let [voters, most] = [0, 0];
    this.#typical = undefined;
    for (const material of this.#host.context.survey?.materialsInUse ?? []) {
      if (++voters > MOST_VOTERS) break;
      if (this.#host.patcher.refusal(material)) continue;
      const map = this.#reader.mapOf(material);
      votes.set(map, (votes.get(map) ?? 0) + 1);
      if (votes.get(map)! > most) [most, this.#typical] = [most + 1, material];
    }
  }

  readonly #nextLight = (): SkyLight => {
    const { now } = (this.#lights[this.#lightCount++] ??= { now: new SkyLight(), kept: new SkyLight().numbers });
    now.numbers.fill(0);
    return now;
  };

  #sum(): void {
    const { sky } = this.#host.context;
    const { radiance, zenith, nadir } = sky;
    this.#kept.lights = this.#lightCount;
    for (let i = 0; i < radiance.length; i++) radiance[i] = this.#turned[i] * this.#kept.scale[i % 3];
    for (let i = 0; i < this.#lightCount; i++) this.#sums.add(this.#lights[i].now, radiance);
    zenith.fill(0);
    nadir.fill(0);
    for (let i = 0; i < radiance.length; i++) {
      const rise = 1 - (2 * Math.floor(i / (3 * SKY_SECTORS)) + 1) / SKY_RINGS;
      (rise > 0 ? zenith : nadir)[i % 3] += (radiance[i] * 4 * Math.abs(rise)) / SKY_PATCHES;
    }
    sky.version++;
  }
}

/** Lets the features of a host follow its sky. */
export function withSky<Host extends SceneHost>(host: Host, reader: (host: Host) => SkyReader): Host {
  host.context.sky.source ??= new SkyFollower(host, reader(host));
  return host;
}
