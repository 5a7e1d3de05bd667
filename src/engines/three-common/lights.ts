import type { Camera, DirectionalLight, Light, Object3D } from 'three';

export type SunLike = DirectionalLight & { isSunLight?: boolean };

/** A scene of more objects than this is searched for lights in proportionally fewer of its frames. */
const OBJECTS_A_FRAME = 512;

/** A directional light that the camera carries is a headlamp, however strong. */
export function isOn(object: Object3D, scene: Object3D, mayBeCarried = false): boolean {
  if (!object.visible || ((object as Camera).isCamera && !mayBeCarried)) return false;
  return object === scene || (!!object.parent && isOn(object.parent, scene, mayBeCarried));
}

const surrounds = (light: object): boolean =>
  'isAmbientLight' in light || 'isHemisphereLight' in light || 'isLightProbe' in light;

/** three keeps no list of a scene's lights. */
export class SceneLights {
  /** Ambient and hemisphere lights and probes, as of the last search. */
  readonly surrounding: Light[] = [];
  readonly #found: SunLike[] = [];
  #credit = 0;

  forEachDirectional(scene: Object3D, visit: (light: object, strength: number) => void, afresh: boolean): void {
    const found = this.#found;
    this.#credit += OBJECTS_A_FRAME;
    if (afresh || this.#credit >= 0) {
      found.length = this.surrounding.length = this.#credit = 0;
      this.#search(scene);
    }
    for (let i = 0; i < found.length; i++) {
      const { color, intensity } = found[i];
      if (isOn(found[i], scene)) visit(found[i], (color.r + color.g + color.b) * intensity);
    }
  }

  #search(object: Object3D): void {
    const light = object as SunLike;
    this.#credit--;
    if (light.isDirectionalLight || light.isSunLight) this.#found.push(light);
    else if (light.isLight && surrounds(light)) this.surrounding.push(light);
    for (let i = 0; i < object.children.length; i++) this.#search(object.children[i]);
  }
}
