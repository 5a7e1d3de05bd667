import { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import { ShaderStore } from '@babylonjs/core/Engines/shaderStore.js';
import type { Effect } from '@babylonjs/core/Materials/effect.js';
import type { Material } from '@babylonjs/core/Materials/material.js';
import type { MaterialDefines } from '@babylonjs/core/Materials/materialDefines.js';
import { MaterialPluginBase } from '@babylonjs/core/Materials/materialPluginBase.js';
import type { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { TextureCache } from '../../patch/bindings.ts';
import { IDENTITY } from '../../patch/identity.ts';
import { ATTRIBUTES, MAX_TEXTURES, textureName, type Patch } from '../../patch/patch.ts';
import { remember } from '../../core/remember.ts';
import type { DataTexture } from '../../core/texture.ts';
import { UNIFORMS } from '../../patch/uniforms.ts';
import type { SceneContext } from '../../scene/context.ts';
import { ensureAttributes, identifyInstances, meshIdentity } from './attributes.ts';
import { isPbr } from './materials.ts';
import { fragmentInjections, INSTANCE_IDENTITY, vertexInjections, type Injections } from './shader.ts';

export const PLUGIN_NAME = 'Oldgrowth';
const WGSL = 1;
const SAMPLERS = /* @__PURE__ */ Array.from({ length: MAX_TEXTURES }, (_, i) => textureName(i));

const bound: (BaseTexture | null)[] = [];
const programIds = new WeakMap<Effect, number>();
const programIdOf = (effect: Effect): number => Number(/OLDGROWTH (\d+)/.exec(effect.defines)?.[1] ?? 0);
const injectionCache = new Map<string, Injections>();
const checked = new Set<string>();

/** Babylon ignores an injection whose place is missing, which would leave a material half patched. */
function checkAnchors(injections: Injections, shaderName: string, language: number): void {
  const includes = ShaderStore.GetIncludesShadersStore(language);
  const expand = (text = ''): string => text.replace(/#include<(\w+)>/g, (_, name) => expand(includes[name]));
  const key = `${shaderName}${language}`;
  // Shaders load on first use, and so may not be there yet.
  const source = checked.has(key)
    ? ''
    : expand(ShaderStore.GetShadersStore(language)[shaderName]).replaceAll('{X}', '0');
  if (!source) return;
  checked.add(key);
  const missing = Object.keys(injections).find((anchor) => !new RegExp(anchor.replace(/^!/, '')).test(source));
  if (missing)
    throw new Error(`oldgrowth: "${missing}" is missing from ${shaderName} in Babylon.js ${AbstractEngine.Version}.`);
}

export class PatchPlugin extends MaterialPluginBase {
  #patch: Patch;
  /** Babylon draws with the last program until the next has compiled. */
  #previous: Patch | undefined;
  readonly #held: (DataTexture | undefined)[] = [];
  readonly #state: SceneContext;
  readonly #textures: TextureCache<BaseTexture>;

  constructor(material: Material, patch: Patch, state: SceneContext, textures: TextureCache<BaseTexture>) {
    super(material, PLUGIN_NAME, 900, { OLDGROWTH: 0, OG_INSTANCE_IDENTITY: false }, false);
    this.#patch = patch;
    this.#state = state;
    this.#textures = textures;
    this.doNotSerialize = this.registerForExtraEvents = true;
    this._pluginManager._addPlugin(this);
    this._enable(true);
    material.resetDrawCache();
  }

  override getClassName(): string {
    return 'OldgrowthPlugin';
  }

  override isCompatible(): boolean {
    return true;
  }

  setPatch(patch: Patch): void {
    if (patch.programId !== this.#patch.programId) this.#previous = this.#patch;
    this.#patch = patch;
    this.#textures.release(this.#held, patch.textures.length);
    this._material.markDirty(true);
    this.markAllDefinesAsDirty();
  }

  override prepareDefinesBeforeAttributes(defines: MaterialDefines, _scene: Scene, mesh: AbstractMesh): void {
    ensureAttributes(mesh, this.#patch);
    defines.OLDGROWTH = this.#patch.programId;
    defines.OG_INSTANCE_IDENTITY =
      this.#patch.identifies && defines.INSTANCES && !defines.THIN_INSTANCES && identifyInstances(mesh, this._material);
    defines._needNormals = true;
    if (this.#patch.varyings) defines._needUVs = true;
  }

  override getAttributes(attributes: string[]): void {
    if (this.#patch.attributes) attributes.push(...ATTRIBUTES);
    if (this.#patch.identifies) attributes.push(INSTANCE_IDENTITY);
  }

  override getSamplers(samplers: string[]): void {
    samplers.push(...SAMPLERS);
  }

  override getUniforms(): { externalUniforms: string[] } {
    return { externalUniforms: [UNIFORMS, IDENTITY] };
  }

  override getCustomCode(shader: string, language = 0): Injections {
    const material = this._material;
    const kind = {
      language: language === WGSL ? 'wgsl' : 'glsl',
      pbr: isPbr(material),
      lightCount: Math.max(8, (material as StandardMaterial).maxSimultaneousLights ?? 0),
    } as const;
    const inject = shader === 'vertex' ? vertexInjections : fragmentInjections;
    const key = [this.#patch.programId, shader, ...Object.values(kind)].join();
    const injections = remember(injectionCache, key, () => inject(this.#patch, kind));
    checkAnchors(
      injections,
      `${kind.pbr ? 'pbr' : 'default'}${shader === 'vertex' ? 'Vertex' : 'Pixel'}Shader`,
      language,
    );
    return injections;
  }

  /** Runs at every draw, for frozen materials too. */
  override hardBindForSubMesh(_buffer: unknown, scene: Scene, _engine: unknown, subMesh: SubMesh): void {
    const effect = subMesh.effect!;
    const id = remember(programIds, effect, programIdOf);
    const patch = id === this.#patch.programId ? this.#patch : this.#previous;
    if (id !== patch?.programId) return;
    const { uniforms } = patch;
    if (patch.update(this.#state.refreshFor(scene.getRenderId())) && !isPbr(this._material)) {
      // To StandardMaterial a light's intensity is the gamma-encoded brightness of a white surface, which it clips.
      for (let i = 4; i < 7; i++) uniforms[i] = Math.PI * Math.min(uniforms[i], 1) ** 2.2;
    }
    effect.setFloatArray4(UNIFORMS, uniforms);
    if (patch.identifies) {
      effect.setFloat(IDENTITY, meshIdentity(subMesh.getRenderingMesh(), this._material));
      identifyInstances(subMesh.getRenderingMesh(), this._material);
    }
    // An upload disturbs the active texture unit, so all come before any is set.
    const { length } = patch.textures;
    for (let i = 0; i < length; i++) bound[i] = this.#textures.bind(this.#held, i, patch.textures[i].read());
    for (let i = 0; i < length; i++) effect.setTexture(SAMPLERS[i], bound[i]);
    bound.fill(null);
  }

  override dispose(): void {
    this.#textures.release(this.#held);
  }

  /** Babylon has no public way to take a plugin off. */
  remove(): void {
    const manager = this._pluginManager as unknown as Record<string, unknown[]>;
    for (const list of ['_plugins', '_activePlugins', '_activePluginsForExtraEvents']) {
      manager[list] = manager[list].filter((plugin) => plugin !== this);
    }
    this.dispose();
    this._material.resetDrawCache();
  }
}
