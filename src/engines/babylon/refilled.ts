import type { Material } from '@babylonjs/core/Materials/material.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import '@babylonjs/core/Meshes/thinInstanceMesh.js';

/** Sets up a mesh whose instances we cull ourselves. Returns the way to draw the first `count` of `matrices`. */
export function refilled(mesh: Mesh, material: Material): (matrices: Float32Array, count: number) => void {
  Object.assign(mesh, {
    material,
    alwaysSelectAsActiveMesh: true,
    doNotSyncBoundingInfo: true,
    receiveShadows: true,
    isPickable: false,
  });
  const engine = mesh.getEngine();
  // Babylon keeps no copy of a buffer that was updated in part, and so restores it empty.
  const restored = engine.onContextRestoredObservable.add(() => mesh.thinInstanceBufferUpdated('matrix'));
  mesh.onDisposeObservable.add(() => restored.remove());
  let buffer: Float32Array | undefined;
  let filledIn = -1;
  return (matrices, count) => {
    // WebGPU writes a buffer before the whole frame's draws, so an earlier camera's must be sent off first.
    if (engine.isWebGPU && filledIn === engine.frameId) engine.flushFramebuffer();
    filledIn = engine.frameId;
    const fresh = buffer !== matrices;
    if (fresh) mesh.thinInstanceSetBuffer('matrix', (buffer = matrices), 16, false);
    // With no instances at all, its material would be compiled again without them.
    mesh.thinInstanceCount = Math.max(count, 1);
    mesh.isVisible = count > 0;
    if (count && !fresh) mesh.thinInstanceBufferUpdated('matrix');
  };
}
