import type { Vec3, View } from '../stage/index.ts';
import { add, mix, normalise, scale, subtract } from '../stage/maths.ts';
import type { Page } from './page.ts';

const WALK_METRES_A_SECOND = 3;
const GLIDE_SECONDS = 0.9;
const STEEPEST_PITCH = 1.5;
const DEFAULT_FOV = (50 * Math.PI) / 180;

export const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');

/** Walks on the page's ground if it has one, and otherwise orbits its target. */
export class CameraRig {
  view: View;
  /** Set when the view changes; the frame loop clears it. */
  moved = true;
  readonly walks: boolean;
  readonly #page: Page;
  #touched = false;
  #glide: { from: View; to: View; progress: number } | null = null;

  constructor(page: Page, view: View) {
    this.#page = page;
    this.view = view;
    this.walks = Boolean(page.groundHeight);
  }

  goTo(view: View, snap = reducedMotion.matches): void {
    this.#touched = true;
    this.#glide = snap ? null : { from: this.view, to: view, progress: 0 };
    if (snap) this.#set(view);
  }

  /** Radians to the right and down, as the pointer moves. */
  drag(right: number, down: number): void {
    this.#takeOver();
    const sign = this.walks ? 1 : -1;
    this.#turn(sign * right, sign * down);
  }

  /** Walks, or zooms an orbit. About 1 for a second of a held key. */
  travel(forward: number, right: number): void {
    this.#takeOver();
    const { eye, target } = this.view;
    const { groundHeight } = this.#page;
    if (!groundHeight) {
      this.#set({ ...this.view, eye: mix(target, eye, Math.exp(-forward)) });
      this.#turn(right, 0);
      return;
    }
    const [x, , z] = scale(normalise([target[0] - eye[0], 0, target[2] - eye[2]]), WALK_METRES_A_SECOND);
    const wanted = [eye[0] + forward * x - right * z, eye[2] + forward * z + right * x] as const;
    const [toX, toZ] = this.#page.keepClear?.(...wanted) ?? wanted;
    const [dx, dz] = [toX - eye[0], toZ - eye[2]];
    const step: Vec3 = [dx, groundHeight(eye[0] + dx, eye[2] + dz) - groundHeight(eye[0], eye[2]), dz];
    this.#set({ ...this.view, eye: add(eye, step), target: add(target, step) });
  }

  update(seconds: number): void {
    if (this.#page.spin && !this.#touched && !reducedMotion.matches) this.#turn(this.#page.spin * seconds, 0);
    if (!this.#glide) return;
    const { from, to } = this.#glide;
    const progress = (this.#glide.progress += seconds / GLIDE_SECONDS);
    if (progress >= 1) return this.goTo(to, true);
    const eased = progress * progress * (3 - 2 * progress);
    const fov = (from.fov ?? DEFAULT_FOV) * (1 - eased) + (to.fov ?? DEFAULT_FOV) * eased;
    this.#set({ ...to, fov, eye: mix(from.eye, to.eye, eased), target: mix(from.target, to.target, eased) });
  }

  #takeOver(): void {
    this.#touched = true;
    this.#glide = null;
  }

  #turn(left: number, up: number): void {
    const { eye, target } = this.view;
    const [x, y, z] = subtract(target, eye);
    const yaw = Math.atan2(x, z) + left;
    const pitch = Math.max(-STEEPEST_PITCH, Math.min(STEEPEST_PITCH, Math.atan2(y, Math.hypot(x, z)) + up));
    const gaze = scale(
      [Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch)],
      Math.hypot(x, y, z),
    );
    this.#set({ ...this.view, ...(this.walks ? { target: add(eye, gaze) } : { eye: subtract(target, gaze) }) });
  }

  #set(view: View): void {
    this.view = view;
    this.moved = true;
  }
}

export function viewToText({ eye, target, fov = DEFAULT_FOV }: View): string {
  return [...eye, ...target, fov].map((value) => Number(value.toFixed(3))).join(',');
}

/** Gives nothing for text that `viewToText` could not have written. */
export function viewFromText(text: string | null): View | undefined {
  const numbers = text?.split(',').map(Number) ?? [];
  if (numbers.length !== 7 || !numbers.every(Number.isFinite)) return undefined;
  const [x, y, z, tx, ty, tz, fov] = numbers;
  return { eye: [x, y, z], target: [tx, ty, tz], fov };
}
