/** One material's hooks: they choose each mesh's program, and bind the patch's data before each draw. */
import type { Effect, IEffectCreationOptions } from '@babylonjs/core/Materials/effect.js';
import type { Material } from '@babylonjs/core/Materials/material.js';
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import { MaterialTextures, type TextureCache } from '../../patch/bindings.ts';
import type { Composition } from '../../patch/composition.ts';
import { IDENTITY } from '../../patch/identity.ts';
import type { Patch } from '../../patch/patch.ts';
import { UNIFORMS } from '../../patch/uniforms.ts';
import type { SceneContext } from '../../scene/context.ts';
import { ensureChannel, identifyInstances, meshIdentity } from './attributes.ts';
import type { Compiler } from './compiler.ts';
import { isNode, isPbrBlock, lightsInGammaSpace, litBlockOf, refusal } from './kinds.ts';
import { patchedOptions, programOf, TEXTURE_NAMES, type Request } from './programs.ts';
import { answerFor, type Answerer } from './requests.ts';
import { ANCHOR, anchorNear } from './shader/anchor.ts';
import type { Snapshots } from './snapshots.ts';

/** What the hooks of one scene share. */
export interface Shared {
  context: SceneContext;
  textures: TextureCache<BaseTexture>;
  compiler: Compiler;
  snapshots: Snapshots;
}

const ORIGIN = { x: 0, y: 0, z: 0 };
const bound: (BaseTexture | null)[] = [];

/** What a light's intensity means to a material, as the irradiance that gives the same picture. */
function irradianceFor(material: Material): ((intensity: number) => number) | undefined {
  // It is the brightness of a white surface. StandardMaterial's is gamma-encoded, and clipped.
  if (lightsInGammaSpace(material)) return (intensity) => Math.PI * Math.min(intensity, 1) ** 2.2;
  return isNode(material) && !isPbrBlock(litBlockOf(material)) ? (intensity) => Math.PI * intensity : undefined;
}

const idOf = (effect: Effect): number | undefined => programOf(effect)?.compositionId;

export class MaterialHooks implements Answerer {
  readonly material: Material;
  shown: Composition | undefined;
  /** What is coming. A mesh that needs a new program anyway takes it at once. */
  next: Composition | undefined;
  /** Every mesh is to compile `next`, and to draw as before meanwhile. */
  compilesNext = false;
  /** There is a program for `shown`, which could go on drawing. */
  hasProgram: boolean;
  /** The frame in which a mesh last asked for its program. */
  askedAt = -1;
  readonly #shared: Shared;
  readonly #textures: MaterialTextures<BaseTexture>;
  /** Babylon draws with the last program until the next has compiled. */
  #previous: Composition[] = [];
  #changedAt = -1;
  #irradiance: ReturnType<typeof irradianceFor>;
  /** Babylon replays an unchanged mesh's last draw, unless something observes its binding. */
  #observer: { remove(): void } | undefined;

  constructor(material: Material, shared: Shared) {
    this.material = material;
    this.#shared = shared;
    this.#textures = new MaterialTextures(shared.textures);
    this.hasProgram = !!material.getEffect();
    material.onDisposeObservable.add(() => this.#textures.retire(undefined));
    answerFor(material, this);
  }

  show(composition: Composition | undefined): void {
    if (composition?.id !== this.shown?.id) {
      this.hasProgram = this.compilesNext && composition?.id === this.next?.id;
      this.#changedAt = this.material.getScene().getFrameId();
    }
    this.#remember(composition, this.shown);
    this.shown = composition;
    this.next = undefined;
    this.compilesNext = false;
    this.#textures.retire(composition?.whole);
    this.#observe(composition);
  }

  expect(next: Composition): void {
    this.#remember(next, this.shown);
    this.compilesNext &&= next.id === this.next?.id;
    this.next = next;
    this.#observe(next);
  }

  /** Whether a mesh that draws with this program must be given another. */
  isStale(effect: Effect): boolean {
    const id = idOf(effect);
    return this.next && id === this.next.id ? false : this.compilesNext || id !== this.shown?.id;
  }

  /** Answers the material's request for a program. */
  choose(request: Request, subMesh: SubMesh, create: (options: IEffectCreationOptions) => Effect): Effect {
    const { compiler } = this.#shared;
    // A node material may have been built again with no lit block.
    const composition = isNode(this.material) && refusal(this.material) ? undefined : (this.next ?? this.shown);
    const options = composition
      ? patchedOptions(request, subMesh.getRenderingMesh(), this.material, composition)
      : request.options;
    const { effect: current } = subMesh;
    // A new mesh of a material that was in view has often taken an old one's place, as a planted tree does.
    const isChanging = this.next || this.material.getScene().getFrameId() <= this.#changedAt + 1;
    const isDue = current
      ? !this.next && this.isStale(current)
      : (composition && compiler.isFramePromised) || (isChanging && this.material.getEffect());
    const effect = create(isDue ? { ...options, disableParallelShaderCompilation: true } : options);
    if (composition) compiler.track(effect);
    return current && this.next && compiler.holdsBack(subMesh, effect, request) ? current : effect;
  }

  /** Sets a patch's uniforms and textures on its program. */
  bind(effect: Effect): Patch | undefined {
    const program = programOf(effect);
    const composition = program && this.#compositionOf(program.compositionId);
    if (!composition) return undefined;
    const patch = composition.patchFor(program.stock.room!, this.#refresh().frame);
    this.update(patch);
    effect.setFloatArray4(UNIFORMS, patch.uniforms);
    const { activeCamera, floatingOriginMode } = this.material.getScene();
    const { x, y, z } = (!floatingOriginMode && activeCamera?.globalPosition) || ORIGIN;
    effect.setFloat3(ANCHOR, anchorNear(x), anchorNear(y), anchorNear(z));
    // An upload disturbs the active texture unit, so all come before any is set.
    const { length } = patch.textures;
    for (let i = 0; i < length; i++) bound[i] = this.texture(patch, i);
    for (let i = 0; i < length; i++) effect.setTexture(TEXTURE_NAMES[i], bound[i]);
    bound.fill(null);
    return patch;
  }

  update(patch: Patch): void {
    if (!patch.update(this.#refresh()) || !this.#irradiance) return;
    for (let i = 4; i < 7; i++) patch.uniforms[i] = this.#irradiance(patch.uniforms[i]);
  }

  texture(patch: Patch, index: number): BaseTexture {
    return this.#textures.bind(patch, index);
  }

  supply(mesh: AbstractMesh): void {
    const channels = isNode(this.material) ? undefined : (this.next ?? this.shown)?.channels;
    for (let i = 0; channels && i < channels.length; i++) ensureChannel(mesh, this.material, channels[i]);
  }

  #refresh(): SceneContext {
    return this.#shared.context.refreshFor(this.material.getScene().getRenderId());
  }

  #compositionOf(id: number): Composition | undefined {
    if (this.next?.id === id) return this.next;
    return this.shown?.id === id ? this.shown : this.#previous.find((composition) => composition.id === id);
  }

  #remember(latest: Composition | undefined, shown: Composition | undefined): void {
    const isOutlived = (old: Composition): boolean => old.effects.some(({ kind }) => !latest?.has(kind));
    this.#previous = [shown, this.next].filter((old) => !!old && !isOutlived(old)) as Composition[];
  }

  #observe(composition: Composition | undefined): void {
    this.#observer?.remove();
    this.#observer = composition && this.material.onBindObservable.add(() => {});
    this.#irradiance = composition && irradianceFor(this.material);
  }

  beforeAsking(mesh: AbstractMesh, subMesh: SubMesh): void {
    this.askedAt = this.material.getScene().getFrameId();
    this.supply(mesh);
    const { effect, materialDefines: defines } = subMesh;
    if (!effect || !defines || !this.isStale(effect)) return;
    defines.markAsUnprocessed();
    defines._renderId = -1;
    subMesh._drawWrapper._wasPreviouslyReady = false;
    subMesh._drawWrapper._forceRebindOnNextCall = true;
  }

  beforeDraw(subMesh: SubMesh): void {
    const { effect } = subMesh;
    if (!effect) return;
    this.hasProgram = true;
    const patch = this.bind(effect);
    if (!patch) return;
    const mesh = subMesh.getRenderingMesh();
    if (patch.identifies) {
      effect.setFloat(IDENTITY, meshIdentity(mesh, this.material));
      identifyInstances(mesh, this.material);
    }
    this.#shared.snapshots.note(this, patch, subMesh);
  }
}
