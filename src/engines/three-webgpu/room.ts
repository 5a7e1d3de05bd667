/** What a node material takes of the device is known only once it is built, so one that takes too much is built again. */
import type { NodeBuilder } from 'three/webgpu';
import type { Composition } from '../../patch/composition.ts';
import { needsOf, roomOf, type Room } from '../../patch/room.ts';
import { leftBy, usageOf } from '../program-room.ts';
import { gpuOf } from '../three-common/device.ts';
import { crossedPairs } from './pairs.ts';
import { languageOf } from './snippet.ts';
import type { Loose } from './stages.ts';

/** What three tells a builder of the object that it builds for. */
const GIVEN = ['scene', 'material', 'camera', 'lightsNode', 'environmentNode', 'fogNode', 'clippingContext'];

const retries = new WeakMap<NodeBuilder, Room>();

function buildAgain(builder: Loose, room: Room): void {
  const fresh = builder.renderer.backend.createNodeBuilder(builder.object, builder.renderer);
  for (const name of GIVEN) fresh[name] = builder[name];
  fresh.context.material = builder.material;
  if (builder.renderer.getOutputRenderTarget()?.multiview) fresh.enableMultiview();
  retries.set(fresh, room);
  Object.assign(builder, fresh.build());
}

/** At the end of a build. */
export function fitBuild(builder: Loose, composition: Composition): void {
  const room = roomFor(builder);
  const patch = composition.tryRoom(room);
  const used = usageOf({
    language: languageOf(builder),
    vertex: builder.vertexShader,
    fragment: builder.fragmentShader,
  });
  const buffers = builder.getAttributesArray().map(({ node, name }: Loose) => {
    const attribute = node?.attribute ?? builder.geometry.getAttribute(name);
    return attribute?.data ?? attribute;
  });
  used.vertexBuffers = new Set(buffers).size;
  if (builder.renderer.backend.compatibilityMode) {
    used.textures += crossedPairs(builder.fragmentShader);
    used.vertexTextures += crossedPairs(builder.vertexShader);
  }
  const left = Object.entries(leftBy(used, gpuOf(builder.renderer))) as [keyof Room, number][];
  const needs = needsOf(patch);
  const real = Object.fromEntries(left.map(([name, spare]) => [name, Math.min(room[name], spare + needs[name])]));
  if (patch.isEmpty || left.every(([, spare]) => spare >= 0)) return void composition.patchFor(room);
  const less = roomOf({ ...room, ...real });
  // The stages' own inputs, such as the world position, take varyings too, and go only with a whole shader's steps.
  buildAgain(
    builder,
    composition.tryRoom(less).programId === patch.programId ? roomOf({ ...less, shaders: needs.shaders - 1 }) : less,
  );
}

/** The room for which to build the patch. */
export const roomFor = (builder: NodeBuilder): Room => retries.get(builder) ?? roomOf({});
