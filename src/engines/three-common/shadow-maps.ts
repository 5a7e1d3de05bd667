/** The sun's maps, as far as three's two renderers draw them alike. */
import * as THREE from 'three';
import { remember } from '../../core/remember.ts';
import { INSTANCE_FLOATS, type Batch } from '../../features/sun/batches.ts';
import { CELL } from '../../features/sun/cascades.ts';
import type { ShadowMaps } from '../../features/sun/engine.ts';
import { INSTANCE_ATTRIBUTES, PlainSampler, rangePasses, type RangePass } from '../../features/sun/programs.ts';
import type { AnyRenderer, ThreeHost } from './host.ts';

type Target = THREE.RenderTarget;

/** What differs between the renderers. */
export interface MapRenderer {
  readonly gl: WebGL2RenderingContext | undefined;
  readonly reversedDepth: boolean;
  createTarget(width: number, height: number, options: THREE.RenderTargetOptions): Target;
  /** Puts `position` in clip space as it is. With a pass, it draws that pass over `source`. */
  quadMaterial(pass?: RangePass, source?: THREE.Texture): THREE.Material;
  batchMaterial(batch: Batch): THREE.Material;
  /** Makes a copy of a material shape vertices and cut out alpha as the original does, and do no more. */
  stripCopy(copy: THREE.Material, original: THREE.Material): void;
  /** Changes when a copy has to be made again. */
  versionOf(material: THREE.Material): unknown;
  /** Draws without clearing, and leaves the renderer as it was. */
  render(scene: THREE.Scene, camera: THREE.Camera, target: Target): void;
}

/** The maps keep ordinary depth in a renderer that reverses it, by asking for the opposite test. */
function castOnly<Kind extends THREE.Material>(material: Kind, reversed: boolean): Kind {
  const depthFunc = reversed ? THREE.GreaterEqualDepth : THREE.LessEqualDepth;
  const plain = {
    transparent: false,
    alphaToCoverage: false,
    wireframe: false,
    fog: false,
    blending: THREE.NoBlending,
  };
  return Object.assign(material, plain, { side: THREE.DoubleSide, colorWrite: false, depthWrite: true, depthFunc });
}

function loneMesh(geometry: THREE.BufferGeometry, material: THREE.Material, renderOrder: number): THREE.Mesh {
  return Object.assign(new THREE.Mesh(geometry, material), { frustumCulled: false, renderOrder });
}

/** A material of the same class and values, with an identity of its own. `clone` would drop hooks and nodes. */
function copyOf(material: THREE.Material): THREE.Material {
  const { id, uuid } = new THREE.Material() as THREE.Material & { id: number };
  const copy = Object.assign(Object.create(Object.getPrototypeOf(material)), material, { uuid, _listeners: undefined });
  return Object.defineProperty(copy, 'id', { value: id });
}

export class ThreeMaps implements ShadowMaps<THREE.Mesh> {
  readonly depths: THREE.DepthTexture;
  readonly ranges: THREE.Texture;
  readonly halfDepth: boolean;
  readonly topFirst: boolean;
  lost = false;
  readonly #host: ThreeHost<AnyRenderer>;
  readonly #renderer: MapRenderer;
  readonly #size: number;
  readonly #atlas: Target;
  readonly #sampler: PlainSampler | undefined;
  readonly #scene = Object.assign(new THREE.Scene(), { matrixWorldAutoUpdate: false });
  readonly #camera = Object.assign(new THREE.Camera(), { matrixWorldAutoUpdate: false, updateProjectionMatrix() {} });
  readonly #eraser: THREE.Mesh;
  readonly #passes: { pass: RangePass; quad: THREE.Mesh; target: Target }[] = [];
  readonly #batches = new Map<object, THREE.Mesh<THREE.InstancedBufferGeometry, THREE.Material>>();
  readonly #standIns = new WeakMap<THREE.Mesh, THREE.Mesh>();
  readonly #copies = new Map<THREE.Material, { copy: THREE.Material; version: unknown }>();
  readonly #restored = (): void => void (this.lost = true);

  constructor(host: ThreeHost<AnyRenderer>, renderer: MapRenderer, size: number, tiles: number) {
    this.#host = host;
    this.#renderer = renderer;
    this.#size = size;
    this.topFirst = !renderer.gl;
    this.halfDepth = !renderer.gl || renderer.reversedDepth;
    this.#sampler = renderer.gl && new PlainSampler(renderer.gl);
    renderer.gl?.canvas.addEventListener('webglcontextrestored', this.#restored);
    this.#camera.layers.enableAll();

    const linear = { minFilter: THREE.LinearFilter, magFilter: THREE.LinearFilter } as const;
    this.depths = Object.assign(new THREE.DepthTexture(size * tiles, size), linear, {
      compareFunction: THREE.LessEqualCompare,
    });
    // three cannot draw without a colour buffer, so this is the smallest.
    this.#atlas = renderer.createTarget(size * tiles, size, { format: THREE.RedFormat, depthTexture: this.depths });

    const cover = new THREE.BufferGeometry().setFromPoints(
      [
        [-1, -1],
        [3, -1],
        [-1, 3],
      ].map(([x, y]) => new THREE.Vector3(x, y, 1)),
    );
    // WebGPU can clear only a whole texture.
    const eraser = Object.assign(castOnly(renderer.quadMaterial(), false), { depthFunc: THREE.AlwaysDepth });
    this.#eraser = loneMesh(cover, eraser, -2);
    let source: THREE.Texture = this.depths;
    for (const pass of rangePasses(size, tiles)) {
      const options = { format: THREE.RGFormat, type: THREE.HalfFloatType, depthBuffer: false } as const;
      const target = renderer.createTarget((size * tiles) / CELL, size / CELL, options);
      const material = Object.assign(renderer.quadMaterial(pass, source), {
        side: THREE.DoubleSide,
        blending: THREE.NoBlending,
      });
      this.#passes.push({ pass, quad: loneMesh(cover, material, 0), target });
      source = target.texture;
    }
    this.ranges = source;
  }

  draw(tile: number, batches: readonly Batch[], meshes: readonly THREE.Mesh[], toClip: Float64Array): boolean {
    const { children } = this.#scene;
    const camera = this.#camera;
    // The view stays the picture's, so that what faces the camera, or fades with distance, has the same shape.
    if (this.#host.camera) camera.matrixWorld.copy(this.#host.camera.matrixWorld);
    camera.matrixWorldInverse.copy(camera.matrixWorld).invert();
    camera.projectionMatrix.fromArray(toClip).multiply(camera.matrixWorld);
    children.push(this.#eraser);
    for (const batch of batches) children.push(this.#upload(batch));
    for (const mesh of meshes) children.push(this.#standIn(mesh));
    this.#render(this.#atlas, tile, this.#size);
    for (const { pass, quad, target } of this.#passes) {
      children.push(quad);
      this.#sampler?.use(pass.readsDepths);
      this.#render(target, tile, this.#size / CELL);
    }
    return true;
  }

  release(drawn: object): void {
    this.#batches.get(drawn)?.geometry.dispose();
    this.#batches.get(drawn)?.material.dispose();
    this.#batches.delete(drawn);
    for (const material of [(drawn as THREE.Mesh).material ?? []].flat()) {
      this.#copies.get(material)?.copy.dispose();
      this.#copies.delete(material);
    }
  }

  dispose(): void {
    this.#renderer.gl?.canvas.removeEventListener('webglcontextrestored', this.#restored);
    for (const batch of this.#batches.keys()) this.release(batch);
    for (const { copy } of this.#copies.values()) copy.dispose();
    const passes = this.#passes.flatMap(({ quad, target }) => [quad.material as THREE.Material, target]);
    const { geometry, material } = this.#eraser;
    for (const resource of [...passes, geometry, material as THREE.Material, this.#atlas, this.#sampler])
      resource?.dispose();
  }

  #render(target: Target, tile: number, size: number): void {
    target.viewport.set(tile * size, 0, size, size);
    this.#renderer.render(this.#scene, this.#camera, target);
    this.#scene.children.length = 0;
  }

  #upload(batch: Batch): THREE.Mesh {
    const dataOf = (mesh: THREE.Mesh): THREE.InterleavedBuffer =>
      (mesh.geometry.attributes.rowX as THREE.InterleavedBufferAttribute).data;
    const known = this.#batches.get(batch);
    if (known && dataOf(known).array !== batch.instances) this.release(batch);
    const mesh = remember(this.#batches, batch, () => {
      const geometry = new THREE.InstancedBufferGeometry().setIndex(new THREE.BufferAttribute(batch.indices, 1));
      geometry.setAttribute('position', new THREE.BufferAttribute(batch.positions, 3));
      if (batch.cards) geometry.setAttribute('card', new THREE.BufferAttribute(batch.cards, 3));
      const instances = new THREE.InstancedInterleavedBuffer(batch.instances, INSTANCE_FLOATS);
      for (const [name, size, offset] of INSTANCE_ATTRIBUTES)
        geometry.setAttribute(name, new THREE.InterleavedBufferAttribute(instances, size, offset));
      geometry.boundingSphere = new THREE.Sphere();
      const material = castOnly(this.#renderer.batchMaterial(batch), this.#renderer.reversedDepth);
      return loneMesh(geometry, material, batch.cards ? 0 : -1) as never;
    });
    mesh.geometry.instanceCount = batch.count;
    dataOf(mesh).addUpdateRange(0, batch.count * INSTANCE_FLOATS);
    dataOf(mesh).needsUpdate = true;
    return mesh;
  }

  /** It inherits the mesh's geometry, matrices, bones and instances as they change. */
  #standIn(mesh: THREE.Mesh): THREE.Mesh {
    const standIn = remember(this.#standIns, mesh, () => {
      const { onBeforeRender, onAfterRender } = THREE.Object3D.prototype;
      const hooks = 'isBatchedMesh' in mesh ? { perObjectFrustumCulled: false } : { onBeforeRender, onAfterRender };
      return Object.assign(Object.create(mesh), hooks, {
        children: [],
        visible: true,
        frustumCulled: false,
        renderOrder: 0,
      });
    });
    standIn.material = Array.isArray(mesh.material)
      ? mesh.material.map((it) => this.#copy(mesh, it))
      : this.#copy(mesh, mesh.material);
    return standIn;
  }

  #copy(mesh: THREE.Mesh, material: THREE.Material): THREE.Material {
    const renderer = this.#renderer;
    // Only WebGLRenderer honours a custom depth material, and gives it the mesh's maps.
    const custom = 'isWebGLRenderer' in this.#host.renderer ? mesh.customDepthMaterial : undefined;
    const original = custom ?? material;
    const { map, alphaMap, alphaTest, alphaToCoverage, transparent } = material as THREE.MeshStandardMaterial;
    const cutoff = alphaTest || (alphaToCoverage || transparent ? 0.5 : 0);
    if (custom)
      return Object.assign(castOnly(custom, renderer.reversedDepth), {
        map,
        alphaMap,
        alphaTest: cutoff,
        colorWrite: true,
      });

    const version = renderer.versionOf(original);
    const known = this.#copies.get(original);
    if (known && known.version === version) return known.copy;
    known?.copy.dispose();
    const copy = Object.assign(castOnly(copyOf(original), renderer.reversedDepth), { alphaTest: cutoff });
    if ('transmission' in copy) copy.transmission = 0;
    renderer.stripCopy(copy, original);
    this.#copies.set(original, { copy, version });
    return copy;
  }
}
