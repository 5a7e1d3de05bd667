/** `oldgrowth/pbr`: each function runs on the CPU, and `shaderText([code.NAME], language)` gives its WGSL or GLSL. */
export * from './shading/brdf/brdf.ts';
export * from './shading/brdf/convert.ts';
export * from './shading/brdf/energy.ts';
export * from './shading/brdf/fresnel.ts';
export * from './shading/brdf/sampling.ts';
export * from './shading/brdf/sheen.ts';
export { vec2, Vec2, vec3, Vec3 } from './shading/gpu.ts';

export * as code from './pbr/code.ts';
export { shaderText, type Language, type ShaderCode } from './patch/code.ts';

export { irradianceMap, prefilteredChain } from './pbr/environment.ts';
export { resizePanorama, samplePanorama, type Panorama } from './pbr/panorama.ts';
export * from './pbr/ranges.ts';
export * from './pbr/table.ts';
