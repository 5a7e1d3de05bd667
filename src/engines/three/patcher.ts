import {
  BufferGeometry,
  Material,
  Mesh,
  type Camera,
  type IUniform,
  type Scene,
  type Texture,
  type WebGLProgramParametersWithUniforms,
  type WebGLRenderer,
} from 'three';
import type { Patcher } from '../../patch/patcher.ts';
import { IDENTITY } from '../../patch/identity.ts';
import { interpose } from '../../core/interpose.ts';
import { ATTRIBUTES, MAX_TEXTURES, textureName, type Patch } from '../../patch/patch.ts';
import type { DataTexture } from '../../core/texture.ts';
import { UNIFORMS } from '../../patch/uniforms.ts';
import { ensureAttributes, meshIdentity } from '../three-common/attributes.ts';
import { ThreeHost, hostCache } from '../three-common/host.ts';
import { freeTextureUnits, litKind, refusal } from '../three-common/materials.ts';
import { textures } from '../three-common/textures.ts';
import { probeTexture } from './probe.ts';
import { patchFragmentShader, patchVertexShader } from './shader.ts';

/** three has uploaded this frame's geometry by the time it draws. Rendering a hidden mesh uploads the rest. */
function uploadAttributes(renderer: WebGLRenderer, camera: Camera, source: BufferGeometry): void {
  const carrier = new Mesh(new BufferGeometry(), Object.assign(new Material(), { visible: false }));
  for (const name of ATTRIBUTES) carrier.geometry.setAttribute(name, source.attributes[name]);
  carrier.frustumCulled = false;
  carrier.layers.mask = camera.layers.mask;
  carrier.geometry.setAttribute('position', source.attributes.position);
  const { autoClear, info, sortObjects } = renderer;
  const { autoReset } = info;
  renderer.autoClear = renderer.sortObjects = info.autoReset = false;
  renderer.render(carrier, camera);
  Object.assign(renderer, { autoClear, sortObjects });
  info.autoReset = autoReset;
  for (const name of [...ATTRIBUTES, 'position']) carrier.geometry.deleteAttribute(name);
  carrier.geometry.dispose();
}

class PatchedMaterial {
  patch: Patch;
  /** What the hooks last made of its shaders. */
  compiled?: { shader: WebGLProgramParametersWithUniforms; stockVertexShader: string };
  readonly #material: Material;
  /** The same objects for every patch: three keeps a material's uniforms when it returns to an earlier program. */
  readonly #values: IUniform<Float32Array | null> = { value: null };
  readonly #textures: IUniform<Texture | null>[] = Array.from({ length: MAX_TEXTURES }, () => ({ value: null }));
  readonly #identity: IUniform<number> = { value: 0 };
  readonly #held: (DataTexture | undefined)[] = [];
  readonly #release = (): void => textures.release(this.#held);
  readonly #unhook: (() => void)[];

  constructor(material: Material, patch: Patch) {
    this.patch = patch;
    this.#material = material;
    material.addEventListener('dispose', this.#release);
    this.#unhook = [
      interpose(
        material,
        'customProgramCacheKey',
        (inner) => () => `${inner.call(material)}|og${this.patch.programId}`,
      ),
      interpose(material, 'onBeforeCompile', (inner) => (shader, renderer) => {
        const stockVertexShader = shader.vertexShader;
        inner.call(material, shader, renderer);
        this.compiled = { shader, stockVertexShader };
        shader.uniforms[UNIFORMS] = this.#values;
        shader.uniforms[IDENTITY] = this.#identity;
        this.#textures.forEach((uniform, i) => (shader.uniforms[textureName(i)] = uniform));
        shader.vertexShader = patchVertexShader(shader.vertexShader, this.patch);
        shader.fragmentShader = patchFragmentShader(shader.fragmentShader, this.patch, litKind(material)!);
      }),
      interpose(material, 'onBeforeRender', (inner) => (renderer, scene, camera, geometry, object, group) => {
        inner.call(material, renderer, scene, camera, geometry, object, group);
        if (ensureAttributes(object as Mesh, this.patch)) uploadAttributes(renderer, camera, geometry);
        this.#bind(renderer, scene, camera);
        if (this.patch.identifies) this.#identify(renderer, meshIdentity(object as Mesh, material));
      }),
    ];
  }

  #bind(renderer: WebGLRenderer, scene: Scene, camera: Camera): void {
    const { patch } = this;
    const host = hostOf(scene, renderer);
    host.camera = camera;
    if (!patch.update(host.context.refreshFor(renderer.info.render.frame))) return;
    this.#values.value = patch.uniforms;
    for (let i = 0; i < patch.textures.length; i++) {
      this.#textures[i].value = textures.bind(this.#held, i, patch.textures[i].read());
    }
  }

  #identify(renderer: WebGLRenderer, identity: number): void {
    if (identity === this.#identity.value) return;
    this.#identity.value = identity;
    // three uploads a material's uniforms again only when the program has changed.
    renderer.state.useProgram(null as never);
  }

  replace(patch: Patch): void {
    this.patch = patch;
    textures.release(this.#held, patch.textures.length);
  }

  remove(): void {
    for (const unhook of this.#unhook) unhook();
    // Frees our programs and textures. A disposed material compiles itself again when it is next drawn.
    this.#material.dispose();
    this.#material.removeEventListener('dispose', this.#release);
  }
}

const patched = new WeakMap<Material, PatchedMaterial>();

export const compiledOf = (material: Material): PatchedMaterial['compiled'] => patched.get(material)?.compiled;

export const patcher: Patcher<Material> = {
  refusal,
  freeTextureUnits,
  setPatch(material, patch) {
    const current = patched.get(material);
    material.needsUpdate = true;
    if (!patch) {
      current?.remove();
      patched.delete(material);
    } else if (current) current.replace(patch);
    else patched.set(material, new PatchedMaterial(material, patch));
  },
};

export class WebGLHost extends ThreeHost<WebGLRenderer> {
  readonly patcher = patcher;

  probeTexture(texture: Texture, width: number, height: number, isColor: boolean): ReturnType<typeof probeTexture> {
    return probeTexture(this.renderer, texture, width, height, isColor);
  }
}

export const hostOf: (scene: Scene, renderer: WebGLRenderer) => WebGLHost = /* @__PURE__ */ hostCache(
  (scene, renderer) => new WebGLHost(scene, renderer),
);
