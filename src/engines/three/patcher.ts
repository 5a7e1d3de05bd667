import type {
  Camera,
  IUniform,
  Material,
  Mesh,
  Object3D,
  Scene,
  Texture,
  WebGLProgramParametersWithUniforms,
  WebGLRenderer,
  WebGLRenderTarget,
} from 'three';
import type { Composition } from '../../patch/composition.ts';
import { canHoldDiscards } from '../../patch/discards.ts';
import { IDENTITY } from '../../patch/identity.ts';
import { interpose } from '../../core/interpose.ts';
import { textureName, type Patch } from '../../patch/patch.ts';
import { remember } from '../../core/remember.ts';
import type { Room } from '../../patch/room.ts';
import { UNIFORMS } from '../../patch/uniforms.ts';
import { untilCompiled } from '../../patch/waiting.ts';
import type { SceneContext } from '../../scene/context.ts';
import { meshIdentity } from '../three-common/attributes.ts';
import { ThreeHost, hostCache } from '../three-common/host.ts';
import { litKind } from '../three-common/materials.ts';
import { lightToBeSilenced, PatchedMaterial, ThreePatcher, type Change, type View } from '../three-common/patcher.ts';
import { uploadChannel } from './attributes.ts';
import { probeTexture } from './probe.ts';
import { roomIn } from './room.ts';
import { patchFragmentShader, patchVertexShader } from './shader.ts';

const OUR_UNIFORMS = /\bog(Uniforms|Texture\d+)\b/g;

interface Compiled {
  shader: WebGLProgramParametersWithUniforms;
  stockVertexShader: string;
}

class HookedMaterial extends PatchedMaterial {
  /** What the hooks last made of its shaders, for each composition. */
  readonly compiled = new Map<number, Compiled>();
  /**
   * The same objects for every program: three keeps a material's last uniforms when it returns to an earlier one. It
   * picks the program after our hook has run, so each reduced patch has names of its own, whose values are getters.
   */
  readonly #uniforms: Record<string, IUniform> = { [IDENTITY]: { value: 0 } };
  /** By the suffix of the names, and then by composition. */
  readonly #rooms = new Map<string, Map<number, Room>>();
  #context: SceneContext | undefined;
  #unhook: (() => void)[] | undefined;

  hook(): void {
    const { material } = this;
    this.#unhook ??= [
      interpose(
        material,
        'customProgramCacheKey',
        (inner) => () => inner.call(material) + (this.shown ? `|og${this.shown.id}` : ''),
      ),
      interpose(material, 'onBeforeCompile', (inner) => (shader, renderer) => {
        const { vertexShader, fragmentShader } = shader;
        inner.call(material, shader, renderer);
        if (this.shown) {
          this.compiled.set(this.shown.id, { shader, stockVertexShader: vertexShader });
          this.#patch(shader, this.shown, roomIn(shader, { vertexShader, fragmentShader }, renderer, this.shown));
        }
        Object.assign(shader.uniforms, this.#uniforms);
      }),
      interpose(material, 'onBeforeRender', (inner) => (renderer, scene, camera, geometry, object, group) => {
        inner.call(material, renderer, scene, camera, geometry, object, group);
        if (this.shown) this.#beforeDraw(renderer, scene, camera, object as Mesh, this.shown);
      }),
    ];
  }

  protected unhook(): void {
    for (const unhook of this.#unhook ?? []) unhook();
  }

  #patch(shader: WebGLProgramParametersWithUniforms, composition: Composition, room: Room): void {
    const patch = composition.patchFor(room);
    const suffix = patch === composition.whole ? '' : `_${patch.programId}`;
    const rooms = remember(this.#rooms, suffix, () => new Map()).set(composition.id, room);
    const define = (name: string, read: (drawn: Patch) => unknown): void => {
      const value = (): unknown => read(this.#drawnIn(rooms.get(this.shown!.id)));
      this.#uniforms[name + suffix] ??= Object.defineProperty({} as IUniform, 'value', { get: value });
    };
    define(UNIFORMS, ({ uniforms }) => uniforms);
    patch.textures.forEach((_, i) => define(textureName(i), (drawn) => this.textures.bind(drawn, i)));
    const vertexShader = patchVertexShader(shader.vertexShader, patch);
    const holds = canHoldDiscards(
      shader.fragmentShader,
      shader.alphaTest || shader.alphaHash || !!shader.numClippingPlanes,
    );
    const fragmentShader = patchFragmentShader(shader.fragmentShader, patch, litKind(this.material)!, holds);
    shader.vertexShader = vertexShader.replace(OUR_UNIFORMS, `$&${suffix}`);
    shader.fragmentShader = fragmentShader.replace(OUR_UNIFORMS, `$&${suffix}`);
  }

  #drawnIn(room: Room): Patch {
    const patch = this.shown!.patchFor(room, this.#context?.frame);
    if (this.#context) patch.update(this.#context);
    return patch;
  }

  #beforeDraw(renderer: WebGLRenderer, scene: Scene, camera: Camera, mesh: Mesh, shown: Composition): void {
    for (let i = 0; i < shown.channels.length; i++)
      uploadChannel(renderer, camera, mesh, this.material, shown.channels[i]);
    this.#context = hostOf(scene, renderer).context.refreshFor(renderer.info.render.frame);
    this.hasProgram = true;
    const uniform = this.#uniforms[IDENTITY];
    const identity = shown.whole.identifies ? meshIdentity(mesh, this.material) : uniform.value;
    if (identity === uniform.value) return;
    uniform.value = identity;
    // three uploads a material's uniforms again only when the program has changed.
    renderer.state.useProgram(null as never);
  }
}

type Programs = { programs?: Map<string, { program?: unknown; isReady(): boolean }> };

class WebGLPatcher extends ThreePatcher<WebGLRenderer, HookedMaterial> {
  protected create(material: Material): HookedMaterial {
    return new HookedMaterial(material);
  }

  /** three keeps every program that a material has had, so each is shown its change only while that is submitted. */
  protected async compile(view: View<WebGLRenderer>, changes: readonly Change<HookedMaterial>[]): Promise<void> {
    const { renderer, scene } = view.host;
    const show = (patched: HookedMaterial, composition: Composition | undefined): void => {
      patched.shown = composition;
      patched.hook();
      patched.material.needsUpdate = true;
    };
    const meshes = new Set(changes.flatMap((change) => change.meshes));
    // Only these meshes, under the scene's lights.
    const root = { traverse: (visit: (mesh: Mesh) => void) => meshes.forEach(visit), traverseVisible() {} };
    const shown = changes.map(({ patched }) => patched.shown);
    const target = renderer.getRenderTarget();
    const sun = lightToBeSilenced(view.host);
    try {
      if (sun) sun.castShadow = false;
      for (const { patched, next } of changes) show(patched, next);
      renderer.setRenderTarget(view.target as WebGLRenderTarget);
      renderer.compile(root as unknown as Object3D, view.camera, scene);
    } finally {
      if (sun) sun.castShadow = true;
      renderer.setRenderTarget(target);
      changes.forEach(({ patched }, i) => show(patched, shown[i]));
    }
    const programs = changes.flatMap(({ patched }) => [
      ...((renderer.properties.get(patched.material) as Programs).programs?.values() ?? []),
    ]);
    await untilCompiled(
      () => renderer.getContext().isContextLost() || programs.every((it) => !it.program || it.isReady()),
    );
  }
}

export const patcher: WebGLPatcher = /* @__PURE__ */ new WebGLPatcher();

export function compiledOf(material: Material): Compiled | undefined {
  const hooked = patcher.patched.get(material);
  return hooked?.shown && hooked.compiled.get(hooked.shown.id);
}

export class WebGLHost extends ThreeHost<WebGLRenderer> {
  readonly patcher = patcher;

  probeTexture(texture: Texture, width: number, height: number, isColor: boolean): ReturnType<typeof probeTexture> {
    return probeTexture(this.renderer, texture, width, height, isColor);
  }
}

export const hostOf: (scene: Scene, renderer: WebGLRenderer) => WebGLHost = /* @__PURE__ */ hostCache(
  (scene, renderer) => patcher.serve(new WebGLHost(scene, renderer)),
);
