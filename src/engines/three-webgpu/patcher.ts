import { type Material, type Renderer, type Scene, type Texture } from 'three/webgpu';
import type { Composition } from '../../patch/composition.ts';
import type { Room } from '../../patch/room.ts';
import { hostCache, ThreeHost } from '../three-common/host.ts';
import { lightToBeSilenced, PatchedMaterial, ThreePatcher, type Change, type View } from '../three-common/patcher.ts';
import { overrides, type Drawing } from './overrides.ts';
import { compileAs } from './precompile.ts';
import { probeTexture } from './probe.ts';
import type { Binder, Loose } from './stages.ts';

const borrowed = new WeakMap<Material, Drawing>();

const drawingOf = (material: Material): Drawing => borrowed.get(material) ?? patcher.patched.get(material)!;

/** Lets a copy of a material draw with the original's patch. */
export function sharePatch(original: Material, copy: Material): void {
  if (patcher.patched.has(original)) borrowed.set(copy, patcher.patched.get(original)!);
}

function binderFor(room: Room): Binder {
  return {
    bind({ material, scene, renderer, renderId }) {
      const drawing = drawingOf(material!);
      const context = hostOf(scene!, renderer!).context.refreshFor(renderId);
      const patch = drawing.shown!.patchFor(room, context.frame);
      if (patch.update(context)) drawing.drawn?.();
      return patch;
    },
    texture({ material }, index) {
      const { shown, textures } = drawingOf(material!);
      return textures.bind(shown!.tryRoom(room), index);
    },
  };
}

class OverriddenMaterial extends PatchedMaterial {
  #covered: Record<string, unknown> | undefined;
  #added: string[] = [];
  /** three frees a program with its last user, so those compiled ahead are held by copies until they are taken up. */
  #standIns: { copy: Material; id: number }[] = [];

  hook(): void {
    this.#covered ??= this.#ownSetups();
    const ours = overrides(this.material, this.#covered, this, binderFor);
    this.#added = Object.keys(ours);
    Object.assign(this.material, ours);
  }

  drawn(): void {
    this.hasProgram = true;
    if (!this.#standIns.length || !this.#standIns.some(({ id }) => id === this.shown!.id)) return;
    const standIns = this.#standIns.splice(0);
    // After this frame, in which the material's other meshes take up theirs.
    setTimeout(() => standIns.forEach(({ copy }) => copy.dispose()));
  }

  /** A copy that three cannot tell from this material once it draws `next`. */
  standIn(next: Composition): Material {
    const { material, textures } = this;
    const copy: Material = Object.create(Object.getPrototypeOf(material), { id: { value: material.id } });
    Object.assign(copy, material, { _listeners: undefined });
    borrowed.set(copy, { shown: next, textures });
    this.#standIns.push({ copy, id: next.id });
    return Object.assign(copy, overrides(copy, this.#covered ?? this.#ownSetups(), drawingOf(copy), binderFor));
  }

  protected unhook(): void {
    for (const name of this.#added) delete (this.material as Loose)[name];
    Object.assign(this.material, this.#covered);
    for (const { copy } of this.#standIns.splice(0)) copy.dispose();
  }

  #ownSetups(): Record<string, unknown> {
    return Object.fromEntries(Object.entries(this.material).filter(([name]) => name.startsWith('setup')));
  }
}

class NodePatcher extends ThreePatcher<Renderer, OverriddenMaterial> {
  protected create(material: Material): OverriddenMaterial {
    return new OverriddenMaterial(material);
  }

  protected async compile(view: View<Renderer>, changes: readonly Change<OverriddenMaterial>[]): Promise<void> {
    await compileAs(
      view,
      changes.map(({ patched, next, meshes }) => ({ material: patched.standIn(next), meshes })),
      lightToBeSilenced(view.host),
    );
  }
}

export const patcher: NodePatcher = /* @__PURE__ */ new NodePatcher();

export class NodeHost extends ThreeHost<Renderer> {
  readonly patcher = patcher;

  probeTexture(texture: Texture, width: number, height: number, isColor: boolean): ReturnType<typeof probeTexture> {
    return probeTexture(this.renderer, texture, width, height, isColor);
  }
}

export const hostOf: (scene: Scene, renderer: Renderer) => NodeHost = /* @__PURE__ */ hostCache((scene, renderer) =>
  patcher.serve(new NodeHost(scene, renderer)),
);
