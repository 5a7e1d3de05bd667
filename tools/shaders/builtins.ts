/** Stands in for src/shading/gpu.ts while shader text is generated. */
import tgpu, { d } from 'typegpu';

export * from 'typegpu/std';
export {
  textureSample as sample,
  textureSampleCompareLevel as sampleCompare,
  textureSampleGrad as sampleGrad,
  textureSampleLevel as sampleLevel,
} from 'typegpu/std';
export { vec2f as vec2, vec2f as Vec2, vec3f as vec3, vec3f as Vec3, vec4f as vec4, vec4f as Vec4 } from 'typegpu/data';

export const Texture2D = d.texture2d(d.f32);
export const Texture3D = d.texture3d(d.f32);
export const TextureDepth = d.textureDepth2d();

/** Shading functions have no integers, so this one built-in is spelled in WGSL. */
export const cellRandom = tgpu.fn([d.vec3f], d.vec3f)`(cell: vec3f) -> vec3f {
  var v = vec3u(vec3i(cell)) * 1664525u + 1013904223u;
  v.x += v.y * v.z; v.y += v.z * v.x; v.z += v.x * v.y;
  v ^= v >> vec3u(16u);
  v.x += v.y * v.z; v.y += v.z * v.x; v.z += v.x * v.y;
  return vec3f(v >> vec3u(8u)) / 16777216.0;
}`.$name('og_cellRandom');
