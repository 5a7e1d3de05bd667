import { Buffer, VertexBuffer } from '@babylonjs/core/Buffers/buffer.js';
import type { DataBuffer } from '@babylonjs/core/Buffers/dataBuffer.js';
import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import { Constants } from '@babylonjs/core/Engines/constants.js';
import type { Engine } from '@babylonjs/core/Engines/engine.js';
import type { RenderTargetWrapper } from '@babylonjs/core/Engines/renderTargetWrapper.js';
import { DrawWrapper } from '@babylonjs/core/Materials/drawWrapper.js';
import type { Effect } from '@babylonjs/core/Materials/effect.js';
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import { ThinTexture } from '@babylonjs/core/Materials/Textures/thinTexture.js';
import { Viewport } from '@babylonjs/core/Maths/math.viewport.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { remember } from '../../core/remember.ts';
import { INSTANCE_FLOATS, type Batch, type BatchKind } from '../../features/sun/batches.ts';
import { CELL } from '../../features/sun/cascades.ts';
import type { ShadowMaps } from '../../features/sun/engine.ts';
import { INSTANCE_ATTRIBUTES, PlainSampler, rangePasses } from '../../features/sun/programs.ts';
import { DeformedCasters } from './shadow-deformed.ts';
import { casterEffect, rangeEffect } from './shadow-programs.ts';

interface Drawable {
  wrapper: DrawWrapper;
  vertices: Record<string, VertexBuffer>;
  indices: DataBuffer;
  instances?: Buffer;
  /** Floats that `instances` can hold. */
  room?: number;
}

function drawable(
  engine: AbstractEngine,
  effect: Effect,
  vertices: Drawable['vertices'],
  indices: Uint16Array | Uint32Array,
): Drawable {
  const wrapper = new DrawWrapper(engine);
  wrapper.setEffect(effect);
  return { wrapper, vertices, indices: engine.createIndexBuffer(indices) };
}

function clamped<Kind extends ThinTexture>(texture: Kind): Kind {
  texture.wrapU = texture.wrapV = Constants.TEXTURE_CLAMP_ADDRESSMODE;
  texture.anisotropicFilteringLevel = 1;
  return texture;
}

export class BabylonMaps implements ShadowMaps<AbstractMesh> {
  readonly ranges: ThinTexture;
  readonly halfDepth: boolean;
  /** On WebGPU Babylon turns a target over, to match WebGL. */
  readonly topFirst = false;
  /** While casters are drawn with their own materials, those must not read the map that they write. */
  readonly depths: ThinTexture;
  lost = false;
  readonly #engine: AbstractEngine;
  readonly #scene: Scene;
  readonly #size: number;
  readonly #atlas: RenderTargetWrapper;
  readonly #spare: RenderTargetWrapper;
  readonly #tiles: Viewport[];
  readonly #sampler: PlainSampler | undefined;
  readonly #passes: { quad: Drawable; source: ThinTexture; target: RenderTargetWrapper; readsDepths: boolean }[] = [];
  readonly #effects = new Map<BatchKind, Effect>();
  readonly #batches = new Map<object, Drawable>();
  readonly #deformed: DeformedCasters;
  readonly #restored: { remove(): void };

  constructor(scene: Scene, size: number, tiles: number) {
    const engine = (this.#engine = scene.getEngine());
    this.#scene = scene;
    this.#size = size;
    this.halfDepth = engine.isNDCHalfZRange;
    this.#tiles = Array.from({ length: tiles }, (_, tile) => new Viewport(tile, 0, 1, 1));
    this.#sampler = engine.isWebGPU ? undefined : new PlainSampler((engine as Engine)._gl);
    this.#restored = engine.onContextRestoredObservable.add(() => (this.lost = true));
    this.#deformed = new DeformedCasters(scene);
    for (const kind of ['solid', 'cutout'] as const) this.#effects.set(kind, casterEffect(engine, kind));

    const depthTarget = (width: number, height: number): RenderTargetWrapper => {
      const target = engine.createRenderTargetTexture(
        { width, height },
        { noColorAttachment: true, generateDepthBuffer: false },
      );
      target.createDepthStencilTexture(Constants.LEQUAL, true, false, 1, Constants.TEXTUREFORMAT_DEPTH32_FLOAT);
      return target;
    };
    this.#atlas = depthTarget(size * tiles, size);
    this.#spare = depthTarget(1, 1);
    this.depths = clamped(new ThinTexture(this.#atlas.depthStencilTexture));

    let source = this.depths;
    for (const pass of rangePasses(size, tiles)) {
      const options = {
        type: Constants.TEXTURETYPE_HALF_FLOAT,
        format: Constants.TEXTUREFORMAT_RG,
        samplingMode: Constants.TEXTURE_BILINEAR_SAMPLINGMODE,
        generateDepthBuffer: false,
      };
      const target = engine.createRenderTargetTexture({ width: (size * tiles) / CELL, height: size / CELL }, options);
      const position = new VertexBuffer(engine, [-1, -1, 3, -1, -1, 3], 'position', { size: 2 });
      const quad = drawable(engine, rangeEffect(engine, pass), { position }, Uint16Array.of(0, 1, 2));
      this.#passes.push({ quad, source, target, readsDepths: pass.readsDepths });
      source = clamped(new ThinTexture(target.texture));
    }
    this.ranges = source;
  }

  draw(tile: number, batches: readonly Batch[], meshes: readonly AbstractMesh[], toClip: Float64Array): boolean {
    if (!this.#passes.every(({ quad }) => quad.wrapper.effect!.isReady())) return false;
    const engine = this.#engine as Engine;
    const { _currentRenderTarget: previous, currentViewport, useReverseDepthBuffer } = engine;
    const { depthTest, depthMask, depthFunc } = engine.depthCullingState;
    const [alphaMode, stencil] = [engine.getAlphaMode(), engine.getStencilBuffer()];
    if (previous) engine.unBindFramebuffer(previous, true);
    engine.useReverseDepthBuffer = false;
    engine.setAlphaMode(Constants.ALPHA_DISABLE);
    engine.setStencilBuffer(false);
    engine.setDepthBuffer(true);
    engine.setDepthWrite(true);
    engine.setDepthFunctionToLessOrEqual();

    this.#bind(this.#atlas, tile, this.#size);
    engine.enableScissor(tile * this.#size, 0, this.#size, this.#size);
    engine.clear(null, false, true, false);
    engine.disableScissor();
    let complete = true;
    for (const batch of batches) if (!batch.cards) complete = this.#drawBatch(batch) && complete;
    for (const batch of batches) if (batch.cards) complete = this.#drawBatch(batch) && complete;
    if (meshes.length) {
      this.depths._texture = this.#spare.depthStencilTexture;
      complete = this.#deformed.draw(meshes, toClip, () => this.#setViewport(tile, this.#size)) && complete;
      this.depths._texture = this.#atlas.depthStencilTexture;
    }
    engine.unBindFramebuffer(this.#atlas, true);

    for (const { quad, source, target, readsDepths } of this.#passes) {
      this.#bind(target, tile, this.#size / CELL);
      this.#enable(quad).setTexture('source', source);
      this.#sampler?.use(readsDepths);
      engine.drawElementsType(Constants.MATERIAL_TriangleFillMode, 0, 3);
      engine.unBindFramebuffer(target, true);
    }
    // WebGPU writes buffers before it runs any pass, so the next tile's instances would replace this one's.
    if (engine.isWebGPU) engine.flushFramebuffer();
    else engine.unbindAllTextures();

    if (previous) engine.bindFramebuffer(previous);
    if (currentViewport) engine.setViewport(currentViewport);
    engine.useReverseDepthBuffer = useReverseDepthBuffer;
    Object.assign(engine.depthCullingState, { depthTest, depthMask, depthFunc });
    engine.setAlphaMode(alphaMode, true);
    engine.setStencilBuffer(stencil);
    // The camera takes its aspect from the target that is bound.
    if (meshes.length && this.#scene.activeCamera) this.#scene.updateTransformMatrix(true);
    this.#scene.resetCachedMaterial();
    return complete;
  }

  release(drawn: object): void {
    const uploaded = this.#batches.get(drawn);
    if (uploaded) this.#free(uploaded);
    this.#batches.delete(drawn);
  }

  dispose(): void {
    for (const uploaded of [...this.#batches.values(), ...this.#passes.map(({ quad }) => quad)]) this.#free(uploaded);
    const passes = this.#passes.flatMap(({ quad, target }) => [target, quad.wrapper.effect]);
    for (const resource of [
      ...passes,
      ...this.#effects.values(),
      this.#atlas,
      this.#spare,
      this.#deformed,
      this.#sampler,
    ])
      resource?.dispose();
    this.#restored.remove();
  }

  #free({ wrapper, vertices, indices, instances }: Drawable): void {
    for (const resource of [...Object.values(vertices), instances, wrapper.drawContext]) resource?.dispose();
    this.#engine._releaseBuffer(indices);
  }

  #bind(target: RenderTargetWrapper, tile: number, size: number): void {
    this.#engine.bindFramebuffer(target, 0, undefined, undefined, true);
    this.#setViewport(tile, size);
  }

  /** In whole pixels: Babylon multiplies a viewport's shares by the size given, and a third would be rounded down. */
  #setViewport(tile: number, size: number): void {
    this.#engine.setViewport(this.#tiles[tile], size, size);
  }

  #enable({ wrapper, vertices, indices }: Drawable): Effect {
    this.#engine.setState(false);
    this.#engine.enableEffect(wrapper);
    this.#engine.bindBuffers(vertices, indices, wrapper.effect!);
    return wrapper.effect!;
  }

  #drawBatch(batch: Batch): boolean {
    const engine = this.#engine;
    const effect = remember(this.#effects, batch.kind, (kind) => casterEffect(engine, kind));
    if (!effect.isReady()) return false;
    if (this.#batches.get(batch)?.room !== batch.instances.length) this.release(batch);
    const uploaded = remember(this.#batches, batch, () => {
      const instances = new Buffer(engine, batch.instances, true, INSTANCE_FLOATS, false, true);
      const vertices: Drawable['vertices'] = {
        position: new VertexBuffer(engine, batch.positions, 'position', { size: 3 }),
      };
      if (batch.cards) vertices.card = new VertexBuffer(engine, batch.cards, 'card', { size: 3 });
      for (const [name, size, offset] of INSTANCE_ATTRIBUTES)
        vertices[name] = instances.createVertexBuffer(name, offset, size);
      return { ...drawable(engine, effect, vertices, batch.indices), instances, room: batch.instances.length };
    });
    uploaded.instances!.updateDirectly(batch.instances, 0, batch.count);
    this.#enable(uploaded);
    if (batch.cards) effect.setFloat4('channel', ...batch.channel).setFloat4('mask', ...batch.mask);
    if (batch.texture) effect.setTexture('source', batch.texture as BaseTexture);
    engine.drawElementsType(Constants.MATERIAL_TriangleFillMode, 0, batch.indices.length, batch.count);
    (engine as Engine).unbindInstanceAttributes();
    return true;
  }
}
