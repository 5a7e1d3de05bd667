/** The one choice of sun: the strongest directional light that falls on the scene itself. */
import type { SceneHost, Sun } from './host.ts';

export const createSun = (): Sun => ({
  light: undefined,
  direction: [0, 1, 0],
  irradiance: [0, 0, 0],
  shadowMatrix: new Float32Array(16),
  shadowDistance: 0,
  shadowTexelSize: 0,
  shadowNormalBias: 0,
});

/** Whether something is true of at least half of a scene's landmarks, or of meshes in general where it has none. */
export function holdsForMost(landmarks: readonly object[], holds: (mesh: object | undefined) => boolean): boolean {
  if (!landmarks.length) return holds(undefined);
  let count = 0;
  for (let i = 0; i < landmarks.length; i++) count += +holds(landmarks[i]);
  return 2 * count >= landmarks.length;
}

export function sunReader(host: SceneHost, sun: Sun): (afresh: boolean) => void {
  let [candidate, strongest]: [object, number] = [{}, 0];
  const shinesOn = (mesh: object | undefined): boolean =>
    host.shinesOn(candidate, mesh, host.context.viewers.all[0].camera);
  const weigh = (light: object, strength: number): void => {
    candidate = light;
    if ((sun.light && strength <= strongest) || !holdsForMost(host.context.landmarks, shinesOn)) return;
    sun.light = light;
    strongest = strength;
  };
  return (afresh) => {
    sun.light = undefined;
    host.forEachDirectionalLight(weigh, afresh);
    if (sun.light) return host.readSun(sun);
    sun.irradiance.fill(0);
    sun.direction.fill(0)[1] = 1;
    sun.shadowDistance = 0;
  };
}
