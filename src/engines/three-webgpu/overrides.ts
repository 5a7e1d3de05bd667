/** The setup methods through which a node material builds a patch into its shaders. */
import { float, OnBeforeObjectUpdate } from 'three/tsl';
import { REVISION, type Material, type Mesh, type NodeBuilder, type NodeFrame } from 'three/webgpu';
import { canHoldDiscards, HOLD_DISCARDS, RELEASE_DISCARDS } from '../../patch/discards.ts';
import type { Room } from '../../patch/room.ts';
import { ensureChannel } from '../three-common/attributes.ts';
import type { PatchedMaterial } from '../three-common/patcher.ts';
import { fitBuild, roomFor } from './room.ts';
import { StageBuilder, type Binder, type Loose } from './stages.ts';

/** What a material draws with: its own, or that of the material which it stands for. */
export type Drawing = Pick<PatchedMaterial, 'shown' | 'textures'> & { drawn?(): void };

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
export function overrides(
  material: Material,
  covered: Record<string, unknown>,
  drawing: Drawing,
  binderFor: (room: Room) => Binder,
): object {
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
