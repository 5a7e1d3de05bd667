import { float, OnBeforeObjectUpdate } from 'three/tsl';
import {
  REVISION,
  type Material,
  type Mesh,
  type NodeBuilder,
  type Renderer,
  type Scene,
  type Texture,
} from 'three/webgpu';
import type { Patcher } from '../../patch/patcher.ts';
import type { Patch } from '../../patch/patch.ts';
import { remember } from '../../core/remember.ts';
import type { DataTexture } from '../../core/texture.ts';
import { ensureAttributes } from '../three-common/attributes.ts';
import { hostCache, ThreeHost } from '../three-common/host.ts';
import { freeTextureUnits, refusal } from '../three-common/materials.ts';
import { textures } from '../three-common/textures.ts';
import { probeTexture } from './probe.ts';
import { StageBuilder, type Binder, type Loose } from './stages.ts';

interface Patched {
  patch: Patch;
  held: (DataTexture | undefined)[];
  release(): void;
  /** The material's own properties that ours have covered. */
  covered: Record<string, unknown>;
}

const patched = new WeakMap<Material, Patched>();

/** Lets a copy of a material draw with the original's patch. */
export function sharePatch(original: Material, copy: Material): void {
  if (patched.has(original)) patched.set(copy, patched.get(original)!);
}

const binder: Binder = {
  bind({ material, scene, renderer, camera, renderId }) {
    const { patch } = patched.get(material!)!;
    const host = hostOf(scene!, renderer!);
    host.camera = camera!;
    patch.update(host.context.refreshFor(renderId));
    return patch;
  },
  texture({ material }, index) {
    const { patch, held } = patched.get(material!)!;
    return textures.bind(held, index, patch.textures[index].read());
  },
};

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

/**
 * Own, enumerable properties: three turns a plain material into a node material by copying them, and counts them
 * in its program's key.
 */
function overrides(material: Material, state: Patched): object {
  const builds = new WeakMap<NodeBuilder, StageBuilder>();
  const stages = (builder: NodeBuilder): StageBuilder =>
    remember(builds, builder, () => new StageBuilder(state.patch, builder, binder, material));
  const stock = (self: Loose, name: string, builder: NodeBuilder): Loose => {
    const method = state.covered[name] ?? Object.getPrototypeOf(self)[name];
    if (!method) throw new Error(`oldgrowth: "${name}" is missing from node materials in three r${REVISION}.`);
    return method.call(self, builder);
  };

  return {
    oldgrowthProgram: `og${state.patch.programId}`,
    // Without a node among its properties, three skips the updates of a material that seems unchanged.
    oldgrowthNode: (marker ??= float(0)),
    setupPosition(this: Loose, builder: NodeBuilder): unknown {
      ensureAttributes(builder.object as Mesh, state.patch);
      if (state.patch.attributes) {
        OnBeforeObjectUpdate((frame) => ensureAttributes(frame.object as Mesh, patched.get(frame.material!)!.patch));
      }
      const position = stock(this, 'setupPosition', builder);
      stages(builder).vertex();
      return position;
    },
    setupDiffuseColor(this: Loose, builder: NodeBuilder): void {
      withNodes(this, stages(builder).cutout(this), () => stock(this, 'setupDiffuseColor', builder));
    },
    setupVariants(this: Loose, builder: NodeBuilder): void {
      withNodes(this, stages(builder).surface(this), () => stock(this, 'setupVariants', builder));
    },
    setupLightingModel(this: Loose, builder: NodeBuilder): unknown {
      const model = stock(this, 'setupLightingModel', builder);
      const { direct, indirect, finish } = model;
      return Object.assign(model, {
        direct: (light: object) => direct.call(model, { ...light, lightColor: stages(builder).direct(light) }, builder),
        indirect: () => (indirect.call(model, builder), stages(builder).ambient(model)),
        finish: () => (finish.call(model, builder), stages(builder).outgoing()),
      });
    },
  };
}

let marker: unknown;

export const patcher: Patcher<Material> = {
  refusal,
  freeTextureUnits,
  setPatch(material: Loose, patch) {
    let state = patched.get(material);
    material.needsUpdate = true;
    if (state && !patch) {
      for (const name of Object.keys(overrides(material, state))) delete material[name];
      Object.assign(material, state.covered);
      // Frees our programs and textures. A disposed material builds itself again when it is next drawn.
      material.dispose();
      material.removeEventListener('dispose', state.release);
      patched.delete(material);
    }
    if (!patch) return;
    if (!state) {
      const held: Patched['held'] = [];
      const own = Object.entries(material).filter(([name]) => name.startsWith('setup'));
      state = { patch, held, release: () => textures.release(held), covered: Object.fromEntries(own) };
      patched.set(material, state);
      material.addEventListener('dispose', state.release);
    }
    state.patch = patch;
    textures.release(state.held, patch.textures.length);
    Object.assign(material, overrides(material, state));
  },
};

export class NodeHost extends ThreeHost<Renderer> {
  readonly patcher = patcher;

  probeTexture(texture: Texture, width: number, height: number, isColor: boolean): ReturnType<typeof probeTexture> {
    return probeTexture(this.renderer, texture, width, height, isColor);
  }
}

export const hostOf: (scene: Scene, renderer: Renderer) => NodeHost = /* @__PURE__ */ hostCache(
  (scene, renderer) => new NodeHost(scene, renderer),
);
