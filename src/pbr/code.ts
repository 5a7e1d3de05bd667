/** The text of each function of `oldgrowth/pbr`, for `shaderText`. */
export * from '../generated/brdf/brdf.ts';
export * from '../generated/brdf/convert.ts';
export * from '../generated/brdf/energy.ts';
export * from '../generated/brdf/fresnel.ts';
export * from '../generated/brdf/sampling.ts';
export * from '../generated/brdf/sheen.ts';
