/** Makes a page's GPU as limited as some players' are. Loads in the page. */
import { createStage } from '../../demo/stage/index.ts';

const CORE = 'core-features-and-limits';

/** A stage on a device that was asked for in compatibility mode and is never raised to core, as on an older phone. */
export async function compatibilityStage(target, options) {
  const { gpu } = navigator;
  let device;
  gpu.requestAdapter = async () => {
    const adapter = await GPU.prototype.requestAdapter.call(gpu, { featureLevel: 'compatibility' });
    adapter.requestDevice = async ({ requiredFeatures = [] } = {}) => {
      const features = [...requiredFeatures].filter((name) => name !== CORE);
      return (device = await GPUAdapter.prototype.requestDevice.call(adapter, { requiredFeatures: features }));
    };
    return adapter;
  };
  try {
    const stage = await createStage(target, options);
    if (device.features.has(CORE)) throw new Error('This browser gives no device in compatibility mode.');
    return { stage, device };
  } finally {
    delete gpu.requestAdapter;
  }
}

/** Whether the device really holds shaders to compatibility mode's rules. */
export async function refusesDepthLoads(device) {
  const code = `@group(0) @binding(0) var depths: texture_depth_2d;
    @compute @workgroup_size(1) fn main() { _ = textureLoad(depths, vec2i(0), 0); }`;
  device.pushErrorScope('validation');
  device.createComputePipeline({ layout: 'auto', compute: { module: device.createShaderModule({ code }) } });
  return !!(await device.popErrorScope());
}

/** Runs `run` on WebGLRenderer with the smallest textures that WebGL2 may have, and adds the longest sides asked for. */
export async function withLeastSizes(run) {
  const gl = WebGL2RenderingContext.prototype;
  const { getParameter, texStorage2D, texStorage3D } = gl;
  const least = { [gl.MAX_TEXTURE_SIZE]: 2048, [gl.MAX_3D_TEXTURE_SIZE]: 256 };
  const widest = { texStorage2D: 0, texStorage3D: 0 };
  gl.getParameter = function (name) {
    return least[name] ?? getParameter.call(this, name);
  };
  for (const [name, allocate] of Object.entries({ texStorage2D, texStorage3D }))
    gl[name] = function (...given) {
      widest[name] = Math.max(widest[name], ...given.slice(3));
      allocate.apply(this, given);
    };
  try {
    const stage = await createStage('three-webgl', { width: 8, height: 8 });
    const result = await run(stage);
    stage.dispose();
    return { ...result, widest };
  } finally {
    Object.assign(gl, { getParameter, texStorage2D, texStorage3D });
  }
}
