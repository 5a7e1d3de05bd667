/** The points along a limb's centre line. */
import { vec3, type Vec3 } from '../../shading/gpu.ts';

export interface Station {
  centre: Vec3;
  axis: Vec3;
  /** Where the angle round the limb is zero. */
  top: Vec3;
  radius: number;
  /** The part of the distance along this limb that runs with the tree's main axis. */
  upright: number;
}

const FLOATS = 11;

/** Kept as plain numbers. A merged wood has so many that, as objects, collecting garbage would stall the page. */
export class Stations {
  readonly length: number;
  readonly #values: Float64Array;

  constructor(stations: readonly Station[]) {
    this.length = stations.length;
    this.#values = new Float64Array(FLOATS * stations.length);
    stations.forEach((station, index) => this.set(index, station));
  }

  /** A copy. A negative index counts from the end. */
  at(index: number): Station {
    const v = this.#values;
    const i = FLOATS * (index < 0 ? index + this.length : index);
    return {
      centre: vec3(v[i], v[i + 1], v[i + 2]),
      axis: vec3(v[i + 3], v[i + 4], v[i + 5]),
      top: vec3(v[i + 6], v[i + 7], v[i + 8]),
      radius: v[i + 9],
      upright: v[i + 10],
    };
  }

  set(index: number, { centre: c, axis: a, top: t, radius, upright }: Station): void {
    this.#values.set([c.x, c.y, c.z, a.x, a.y, a.z, t.x, t.y, t.z, radius, upright], FLOATS * index);
  }

  toArray(): Station[] {
    return Array.from({ length: this.length }, (_, index) => this.at(index));
  }
}
