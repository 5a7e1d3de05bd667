import { code, shaderText } from 'oldgrowth/pbr';

export const MODES = ['sky', 'furnace', 'D', 'F', 'G'] as const;
export type Mode = (typeof MODES)[number];

const FUNCTIONS = [
  code.panoramaUv,
  code.surfaceF0,
  code.surfaceDiffuse,
  code.environmentRadiance,
  code.roughnessToAlpha,
  code.halfVector,
  code.distributionGgx,
  code.fresnelSchlick,
  code.geometrySmithCorrelated,
];

export const VERTEX = `#version 300 es
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }`;

/** Draws the spheres with no geometry: roughness grows to the right, and metalness upwards. */
export const FRAGMENT = `#version 300 es
precision highp float;
${shaderText(FUNCTIONS, 'glsl')}
${MODES.map((mode, i) => `const float MODE_${mode} = ${i}.0;`).join('\n')}
const vec2 GRID = vec2(7, 4);
const float RADIUS = 0.45;
uniform sampler2D table, irradiance, chain, backdrop;
uniform mat3 toWorld;
uniform vec3 baseColor, toLight;
uniform vec2 centre;
uniform float cellPixels, lastLevel, mode, compensate, exposure;
out vec4 color;

vec3 look(sampler2D sky, vec3 direction, float level) {
  if (mode == MODE_furnace) return vec3(1);
  return exposure * textureLod(sky, og_panoramaUv(toWorld * direction), level).rgb;
}

vec3 shade(vec3 normal, float roughness, float metalness) {
  vec3 view = vec3(0, 0, 1);
  vec3 base = mode == MODE_furnace ? vec3(1) : baseColor;
  vec3 f0 = og_surfaceF0(base, metalness);
  float alpha = og_roughnessToAlpha(roughness);
  float facets = og_distributionGgx(dot(normal, og_halfVector(view, toLight)), alpha);
  if (mode == MODE_D) return vec3(facets / (1.0 + facets));
  if (mode == MODE_F) return og_fresnelSchlick(f0, normal.z);
  if (mode == MODE_G) return vec3(og_geometrySmithCorrelated(normal.z, max(dot(normal, toLight), 0.0), alpha));

  vec2 entry = texture(table, vec2(normal.z, roughness)).xy;
  vec3 diffuse = og_surfaceDiffuse(base, metalness);
  vec3 mirrored = look(chain, reflect(-view, normal), roughness * lastLevel);
  vec3 ambient = look(irradiance, normal, 0.0);
  vec3 once = og_specularAlbedo(f0, entry);
  if (compensate == 0.0) return once * mirrored + (1.0 - once) * diffuse * ambient;
  return og_environmentRadiance(diffuse, f0, entry, mirrored, ambient);
}

vec3 toDisplay(vec3 light) {
  if (mode == MODE_sky) light = 1.0 - exp(-1.4 * light);
  return pow(mode == MODE_furnace ? 0.6 * light : light, vec3(1.0 / 2.2));
}

void main() {
  vec2 at = (gl_FragCoord.xy - centre) / cellPixels;
  vec2 cell = clamp(floor(at + GRID / 2.0), vec2(0), GRID - 1.0);
  vec2 across = (at + GRID / 2.0 - cell - 0.5) / RADIUS;
  vec3 normal = normalize(vec3(across, sqrt(max(1.0 - dot(across, across), 1e-3))));
  vec2 material = cell / (GRID - 1.0);
  // As glTF has it: partial metalness is a mixture of two materials. One mixed F0 would lose energy.
  vec3 sphere = mix(shade(normal, material.x, 0.0), shade(normal, material.x, 1.0), material.y);
  vec3 behind = mode > MODE_furnace ? vec3(0.01, 0.02, 0.03) : look(backdrop, normalize(vec3(at, -5)), 0.0);
  float covered = clamp((1.0 - length(across)) * RADIUS * cellPixels + 0.5, 0.0, 1.0);
  color = vec4(mix(toDisplay(behind), toDisplay(sphere), covered), 1);
}`;
