import { BufferGeometry, Material, Mesh, type Camera, type WebGLRenderer } from 'three';
import type { Channel } from '../../patch/channels.ts';
import { ensureChannel } from '../three-common/attributes.ts';

/** Kept among the renderer's properties, which it forgets with a lost context. */
interface Upload {
  carrier?: Mesh;
  buffer?: object;
  version?: number;
}

function createCarrier(source: BufferGeometry, upload: Upload): Mesh {
  const carrier = new Mesh(new BufferGeometry(), Object.assign(new Material(), { visible: false }));
  carrier.frustumCulled = false;
  source.addEventListener('dispose', () => {
    carrier.geometry.dispose();
    upload.version = undefined;
  });
  return carrier;
}

/** three uploads only a geometry's listed attributes, and before it draws. Rendering a hidden mesh uploads ours. */
export function uploadChannel(
  renderer: WebGLRenderer,
  camera: Camera,
  mesh: Mesh,
  material: Material,
  channel: Channel,
): void {
  const held = ensureChannel(mesh, material, channel);
  if (!held) return;
  const upload = renderer.properties.get(held) as Upload;
  if (upload.version === held.values.version) return;
  const carrier = (upload.carrier ??= createCarrier(mesh.geometry, upload));
  if (upload.buffer !== held.buffer) carrier.geometry.dispose();
  upload.buffer = held.buffer;
  upload.version = held.values.version;
  carrier.geometry.setAttribute('carried', held.attributes[0]);
  carrier.layers.mask = camera.layers.mask;

  const { autoClear, info, sortObjects } = renderer;
  const { autoReset } = info;
  renderer.autoClear = renderer.sortObjects = info.autoReset = false;
  renderer.render(carrier, camera);
  Object.assign(renderer, { autoClear, sortObjects });
  info.autoReset = autoReset;
}
