/** Sun space: the shading struct `SunFrame`, kept in step with the sun, the weather and the camera. */
import type { SceneContext } from '../../scene/context.ts';
import type { View } from '../../scene/host.ts';
import { smoothstep } from '../../shading/gpu.ts';
import type { Ground } from '../../scene/ground.ts';

type Triple = [number, number, number];

/** Thin cloud scatters the beam into a bright patch of sky several times the sun's width. */
const OVERCAST_WIDENING = 6;
/** An eye higher than this above the ground, and looking down, has little near it to shade. */
const WALKING_HEIGHT_METRES = 5;

export const along = (axis: Readonly<Triple>, x: number, y: number, z: number): number =>
  axis[0] * x + axis[1] * y + axis[2] * z;

export class Frame {
  readonly axisX: Triple = [1, 0, 0];
  readonly axisY: Triple = [0, 0, 0];
  readonly axisZ: Triple = [0, 0, 0];
  readonly focus: Triple = [0, 0, 0];
  /** The focus along each axis. */
  readonly place: Triple = [0, 0, 0];
  spread = 0;
  /** Counts the times that the axes have turned. */
  turns = 0;
  readonly #angle: number;
  readonly #leastTurn: number;

  /** The axes hold still until the sun has moved by `leastTurn` radians. */
  constructor(angle: number, leastTurn: number) {
    this.#angle = angle;
    this.#leastTurn = leastTurn;
  }

  follow({ sun, weather, metresPerUnit }: SceneContext, view: View, ground: Ground): void {
    const { axisX, axisY, axisZ, focus, place } = this;
    const toSun = sun.direction;
    this.spread = Math.tan((this.#angle / 2) * (1 + OVERCAST_WIDENING * weather.overcast));
    if (along(axisZ, toSun[0], toSun[1], toSun[2]) > -Math.cos(this.#leastTurn)) this.#turn(toSun);

    const { eye, forward } = view;
    const excess = Math.max(eye[1] - ground.heightAt(eye[0], eye[2]) - WALKING_HEIGHT_METRES / metresPerUnit, 0);
    const ahead = (excess / Math.max(-forward[1], 0.4)) * smoothstep(0.1, 0.4, -forward[1]);
    for (let i = 0; i < 3; i++) focus[i] = eye[i] + forward[i] * ahead;
    place[0] = along(axisX, focus[0], focus[1], focus[2]);
    place[1] = along(axisY, focus[0], focus[1], focus[2]);
    place[2] = along(axisZ, focus[0], focus[1], focus[2]);
  }

  #turn(toSun: Readonly<Triple>): void {
    const { axisX, axisY, axisZ } = this;
    const length = Math.hypot(toSun[0], toSun[1], toSun[2]);
    for (let i = 0; i < 3; i++) axisZ[i] = -toSun[i] / length;
    const level = Math.hypot(axisZ[0], axisZ[2]);
    // Under a sun straight overhead, the last level axis will do.
    if (level > 1e-9) {
      axisX[0] = axisZ[2] / level;
      axisX[2] = -axisZ[0] / level;
    }
    axisY[0] = axisZ[1] * axisX[2];
    axisY[1] = axisZ[2] * axisX[0] - axisZ[0] * axisX[2];
    axisY[2] = -axisZ[1] * axisX[0];
    this.turns++;
  }
}
