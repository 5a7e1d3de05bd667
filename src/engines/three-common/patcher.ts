/** What the patchers of three's two renderers share: when a change may wait, and what is then compiled for it. */
import type { Camera, Light, Material, Mesh, Object3D, Texture } from 'three';
import { MaterialTextures } from '../../patch/bindings.ts';
import type { Composition } from '../../patch/composition.ts';
import type { Patcher } from '../../patch/patcher.ts';
import { remember } from '../../core/remember.ts';
import { chanceOfFrame } from '../../patch/waiting.ts';
import { ensureChannel } from './attributes.ts';
import type { AnyRenderer, ThreeHost } from './host.ts';
import { refusal } from './materials.ts';
import { textures } from './textures.ts';

interface Targeted extends AnyRenderer {
  render(scene: Object3D, camera: Camera): unknown;
  getRenderTarget(): unknown;
  getMRT?(): unknown;
}

/** One render of a scene. Its lights and its target decide which programs three asks for. */
export interface View<Renderer extends Targeted> {
  host: ThreeHost<Renderer>;
  camera: Camera;
  target: unknown;
  outputs: unknown;
}

/** One material's hooks. */
export abstract class PatchedMaterial {
  readonly material: Material;
  readonly textures: MaterialTextures<Texture> = new MaterialTextures(textures);
  shown: Composition | undefined;
  /** There is a program for `shown`, which could go on drawing. */
  hasProgram: boolean;
  readonly #release = (): void => this.textures.retire(undefined);

  constructor(material: Material) {
    this.material = material;
    // A renderer listens to each material that it has compiled.
    this.hasProgram = !!(material as { _listeners?: { dispose?: unknown[] } })._listeners?.dispose?.length;
    material.addEventListener('dispose', this.#release);
  }

  /** Makes the material draw `shown`. */
  abstract hook(): void;
  protected abstract unhook(): void;

  remove(): void {
    this.unhook();
    // Frees our programs and textures. A disposed material compiles itself again when it is next drawn.
    if (this.shown) this.material.dispose();
    this.material.removeEventListener('dispose', this.#release);
  }
}

/** Meshes that agree in this take the same program from a material. */
const programKind = (mesh: Mesh): string =>
  [
    mesh.type,
    mesh.receiveShadow,
    'isInstancedMesh' in mesh,
    !!(mesh as { instanceColor?: unknown }).instanceColor,
    Object.keys(mesh.geometry.attributes),
    Object.keys(mesh.geometry.morphAttributes),
  ].join();

function forEachShown(host: ThreeHost<AnyRenderer>, visit: (mesh: Mesh, material: Material) => void): void {
  host.scene.traverseVisible((object) => {
    const { isMesh, material } = object as Mesh;
    if (isMesh && Array.isArray(material)) for (const each of material) visit(object as Mesh, each);
    else if (isMesh) visit(object as Mesh, material as Material);
  });
}

/** Sees renders within renders too, which is how post-processing draws its scene. Returns the way back. */
function watchRenders(renderer: Targeted, visit: (scene: Object3D, camera: Camera) => void): () => void {
  const { render } = renderer;
  const isOwn = Object.hasOwn(renderer, 'render');
  renderer.render = (scene, camera) => (visit(scene, camera), render.call(renderer, scene, camera));
  return () => void (isOwn ? (renderer.render = render) : delete (renderer as Partial<Targeted>).render);
}

/** The sun, if its own shadows go when the waiting changes show. three then needs other programs. */
export function lightToBeSilenced({ context, renderer }: ThreeHost<AnyRenderer>): Light | undefined {
  const light = context.facts.sunShadows.latest?.replacedLight() as Light | undefined;
  return renderer.shadowMap.enabled && light?.castShadow ? light : undefined;
}

/** One material's change, and a mesh of each kind that it is on. */
export interface Change<Patched> {
  patched: Patched;
  next: Composition;
  meshes: Mesh[];
}

export abstract class ThreePatcher<
  Renderer extends Targeted,
  Patched extends PatchedMaterial,
> implements Patcher<Material> {
  readonly patched: WeakMap<Material, Patched> = new WeakMap();
  readonly refusal = refusal;
  readonly #hosts = new Set<WeakRef<ThreeHost<Renderer>>>();
  readonly #precompiled = new WeakMap<Material, number>();
  #hasChannels = false;

  protected abstract create(material: Material): Patched;
  protected abstract compile(view: View<Renderer>, changes: readonly Change<Patched>[]): Promise<void>;

  /** One patcher serves every scene, and so must be told of them. */
  serve<Host extends ThreeHost<Renderer>>(host: Host): Host {
    this.#hosts.add(new WeakRef(host));
    return host;
  }

  setPatch(material: Material, composition: Composition | undefined): void {
    if (!composition) {
      this.patched.get(material)?.remove();
      this.patched.delete(material);
      material.needsUpdate = true;
      return;
    }
    const patched = this.#patchedOf(material);
    const isNewProgram = patched.shown?.id !== composition.id;
    if (isNewProgram) patched.hasProgram = this.#precompiled.get(material) === composition.id;
    this.#precompiled.delete(material);
    this.#hasChannels ||= composition.channels.length > 0;
    patched.textures.retire(composition.whole);
    patched.shown = composition;
    if (!isNewProgram) return;
    patched.hook();
    material.needsUpdate = true;
  }

  postpone(material: Material): boolean {
    return this.#patchedOf(material).hasProgram;
  }

  async precompile(changes: ReadonlyMap<Material, Composition>): Promise<void> {
    for (const view of await this.#nextViews()) {
      const kinds = new Map<Material, Map<string, Mesh>>();
      forEachShown(view.host, (mesh, material) => {
        if (changes.has(material) && this.patched.has(material) && mesh.layers.test(view.camera.layers))
          remember(kinds, material, () => new Map()).set(programKind(mesh), mesh);
      });
      const seen = [...kinds].map(([material, meshes]) => ({
        patched: this.patched.get(material)!,
        next: changes.get(material)!,
        meshes: [...meshes.values()],
      }));
      if (seen.length) await this.compile(view, seen);
      for (const { patched, next } of seen) this.#precompiled.set(patched.material, next.id);
    }
  }

  prepareFrame(): void {
    if (!this.#hasChannels) return;
    for (const host of this.#liveHosts())
      forEachShown(host, (mesh, material) => {
        for (const channel of this.patched.get(material)?.shown?.channels ?? []) ensureChannel(mesh, material, channel);
      });
  }

  #patchedOf(material: Material): Patched {
    return remember(this.patched, material, () => this.create(material));
  }

  #liveHosts(): ThreeHost<Renderer>[] {
    for (const reference of this.#hosts) if (!reference.deref()) this.#hosts.delete(reference);
    return [...this.#hosts].map((reference) => reference.deref()!);
  }

  /** None if no loop is running. Then the first frame compiles, once, whatever has been asked for by then. */
  async #nextViews(): Promise<View<Renderer>[]> {
    const views: View<Renderer>[] = [];
    const hosts = this.#liveHosts();
    const stops = [...new Set(hosts.map(({ renderer }) => renderer))].map((renderer) =>
      watchRenders(renderer, (scene, camera) => {
        const host = hosts.find((it) => it.renderer === renderer && it.scene === scene);
        const target = renderer.getRenderTarget();
        const isKnown = views.some((view) => view.host === host && view.camera === camera && view.target === target);
        if (host && !host.scene.overrideMaterial && !isKnown)
          views.push({ host, camera, target, outputs: renderer.getMRT?.() });
      }),
    );
    await chanceOfFrame();
    for (const stop of stops) stop();
    return views;
  }
}
