/** Draws a stage's scene through a frame graph from now on, as a game would. Loads in the page. */
import * as B from '@babylonjs/core';

export async function useFrameGraph({ scene, camera }) {
  const graph = new B.FrameGraph(scene);
  const clear = new B.FrameGraphClearTextureTask('clear', graph);
  Object.assign(clear, {
    targetTexture: B.backbufferColorTextureHandle,
    depthTexture: B.backbufferDepthStencilTextureHandle,
    clearDepth: true,
    color: new B.Color4(0, 0, 0, 1),
  });
  const objects = Object.assign(new B.FrameGraphObjectRendererTask('objects', graph, scene), {
    targetTexture: clear.outputTexture,
    depthTexture: clear.outputDepthTexture,
    objectList: { meshes: scene.meshes, particleSystems: [] },
    camera,
    isMainObjectRenderer: true,
  });
  graph.addTask(clear);
  graph.addTask(objects);
  scene.frameGraph = graph;
  await graph.buildAsync();
  return graph;
}
