import { float, OnBeforeObjectUpdate } from 'three/tsl';
import {
  REVISION,
  type Material,
  type Mesh,
  type NodeBuilder,
  type NodeFrame,
  type Renderer,
  type Scene,
  type Texture,
} from 'three/webgpu';
import type { Composition } from '../../patch/composition.ts';
import { canHoldDiscards, HOLD_DISCARDS, RELEASE_DISCARDS } from '../../patch/discards.ts';
import type { Room } from '../../patch/room.ts';
import { ensureChannel } from '../three-common/attributes.ts';
import { hostCache, ThreeHost } from '../three-common/host.ts';
import { lightToBeSilenced, PatchedMaterial, ThreePatcher, type Change, type View } from '../three-common/patcher.ts';
import { compileAs } from './precompile.ts';
import { probeTexture } from './probe.ts';
import { fitBuild, roomFor } from './room.ts';
import { StageBuilder, type Binder, type Loose } from './stages.ts';

/** What a material draws with: its own, or that of the material which it stands for. */
type Drawing = Pick<PatchedMaterial, 'shown' | 'textures'> & { drawn?(): void };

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

/** Runs `step` with some of a material's nodes exchanged. */
function withNodes<Result>(material: Loose, nodes: object, step: () => Result): Result {
  const own = Object.fromEntries(Object.keys(nodes).map((name) => [name, material[name]]));
  Object.assign(material, nodes);
  try {
    return step();
  } finally {
    Object.assign(material, own);
  }
}

function afterBuild(builder: Loose, finish: () => void): void {
  // It is the last step of a build.
  const { buildUpdateNodes } = builder;
  builder.buildUpdateNodes = (): void => (buildUpdateNodes.call(builder), finish());
}

/** WGSL has nothing to release, and nor has a copy that only casts shadows. */
function holdDiscards(builder: Loose): void {
  const text: string = builder.fragmentShader;
  if (text.includes(RELEASE_DISCARDS) && canHoldDiscards(text))
    builder.fragmentShader = text.replace('void main(', `${HOLD_DISCARDS}$&`);
}

let marker: unknown;

/**
 * Own, enumerable properties: three turns a plain material into a node material by copying them, and counts them
 * in its program's key. `covered` holds the material's own properties of the same names.
 */
function overrides(material: Material, covered: Record<string, unknown>): object {
  const drawing = drawingOf(material);
  const builds = new WeakMap<NodeBuilder, StageBuilder>();
  const stock = (self: Loose, name: string, builder: NodeBuilder): Loose => {
    const method = covered[name] ?? Object.getPrototypeOf(self)[name];
    if (!method) throw new Error(`oldgrowth: "${name}" is missing from node materials in three r${REVISION}.`);
    return method.call(self, builder);
  };

  return {
    oldgrowthProgram: `og${drawing.shown!.id}`,
    // Without a node among its properties, three skips the updates of a material that seems unchanged.
    oldgrowthNode: (marker ??= float(0)),
    setup(this: Loose, builder: NodeBuilder): unknown {
      const composition = drawing.shown!;
      afterBuild(builder, () => (holdDiscards(builder), fitBuild(builder, composition)));
      const room = roomFor(builder);
      const patch = composition.tryRoom(room);
      if (!patch.isEmpty) builds.set(builder, new StageBuilder(patch, builder, binderFor(room), material));
      return stock(this, 'setup', builder);
    },
    setupPosition(this: Loose, builder: NodeBuilder): unknown {
      const { channels } = drawing.shown!;
      const supply = ({ object }: Pick<NodeFrame, 'object'>): void => {
        for (let i = 0; i < channels.length; i++) ensureChannel(object as Mesh, material, channels[i]);
      };
      supply(builder);
      if (channels.length) OnBeforeObjectUpdate(supply);
      const position = stock(this, 'setupPosition', builder);
      builds.get(builder)?.vertex();
      return position;
    },
    setupDiffuseColor(this: Loose, builder: NodeBuilder): void {
      withNodes(this, builds.get(builder)?.cutout(this) ?? {}, () => stock(this, 'setupDiffuseColor', builder));
    },
    setupVariants(this: Loose, builder: NodeBuilder): void {
      withNodes(this, builds.get(builder)?.surface(this) ?? {}, () => stock(this, 'setupVariants', builder));
    },
    setupLightingModel(this: Loose, builder: NodeBuilder): unknown {
      const model = stock(this, 'setupLightingModel', builder);
      const stages = builds.get(builder);
      if (!stages) return model;
      const { direct, indirect, finish } = model;
      return Object.assign(model, {
        direct: (light: object) => direct.call(model, { ...light, lightColor: stages.direct(light) }, builder),
        indirect: () => (indirect.call(model, builder), stages.ambient(model)),
        finish: () => (finish.call(model, builder), stages.outgoing()),
      });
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
    const ours = overrides(this.material, this.#covered);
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
    return Object.assign(copy, overrides(copy, this.#covered ?? this.#ownSetups()));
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
    // This renderer builds over several frames, for the lights that those frames have.
    if (lightToBeSilenced(view.host)) return;
    await compileAs(
      view,
      changes.map(({ patched, next, meshes }) => ({ material: patched.standIn(next), meshes })),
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
