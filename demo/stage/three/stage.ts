import * as THREE from 'three';
import type { WebGPURenderer } from 'three/webgpu';
import { completeView, shadowFrame } from '../maths.ts';
import { vertexValuesArrived } from '../../../src/patch/vertex-values.ts';
import type { Picture } from '../picture.ts';
import { hemispheresOf, skyTexels } from '../sky.ts';
import { StageBase } from '../stage.ts';
import type {
  Fog,
  GltfOptions,
  MeshDescription,
  Model,
  Sky,
  StageOptions,
  Sun,
  Target,
  Vec3,
  Veil,
  View,
} from '../types.ts';
import { colourOf, createVeil, meshBuilder } from './content.ts';

export type ThreeRenderer = THREE.WebGLRenderer | WebGPURenderer;
type Library = typeof import('oldgrowth/three') | typeof import('oldgrowth/three-webgpu');

/** All that differs between three's two renderers. */
export interface ThreeBackEnd {
  renderer: ThreeRenderer;
  device: string;
  loadLibrary(): Promise<Library>;
  beginFrame?(): void;
  /** Calls `render` with a float target bound, and reads that. */
  readFloat(width: number, height: number, render: () => void): Promise<Picture>;
  finish(): Promise<void>;
}

export function rendererOptions({ antialias = false, depth }: StageOptions): object {
  return { antialias, reversedDepthBuffer: depth === 'reversed', logarithmicDepthBuffer: depth === 'logarithmic' };
}

/** The smallest panorama that three's prefilter accepts. */
const [SKY_WIDTH, SKY_HEIGHT] = [64, 32];

function environmentOf(sky: Sky): THREE.Texture {
  const texels = skyTexels(sky, SKY_WIDTH, SKY_HEIGHT, (u, v) => {
    const [azimuth, elevation] = [2 * Math.PI * (u - 0.5), Math.PI * (v - 0.5)];
    return [Math.cos(elevation) * Math.cos(azimuth), Math.sin(elevation), Math.cos(elevation) * Math.sin(azimuth)];
  });
  const halves = Uint16Array.from(texels, THREE.DataUtils.toHalfFloat);
  return Object.assign(new THREE.DataTexture(halves, SKY_WIDTH, SKY_HEIGHT, THREE.RGBAFormat, THREE.HalfFloatType), {
    mapping: THREE.EquirectangularReflectionMapping,
    minFilter: THREE.LinearFilter,
    magFilter: THREE.LinearFilter,
    needsUpdate: true,
  });
}

export class ThreeStage extends StageBase<THREE.Mesh, Library> {
  readonly family = 'three';
  readonly scene = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera();
  readonly renderer: ThreeRenderer;
  readonly device: string;
  sun: THREE.DirectionalLight | null = null;
  skyLight: THREE.HemisphereLight | THREE.AmbientLight | null = null;
  protected readonly engineOptions: object;
  readonly #backEnd: ThreeBackEnd;
  readonly #buildMesh = meshBuilder();

  constructor(target: Target, canvas: HTMLCanvasElement, options: StageOptions, backEnd: ThreeBackEnd) {
    super(target, canvas, options);
    this.#backEnd = backEnd;
    this.device = backEnd.device;
    this.renderer = backEnd.renderer;
    this.renderer.setClearColor(0, 0);
    this.renderer.shadowMap.enabled = true;
    this.engineOptions = { renderer: this.renderer };
  }

  get oldgrowth(): Promise<Library> {
    return this.#backEnd.loadLibrary();
  }

  add(description: MeshDescription): THREE.Mesh {
    const mesh = this.#buildMesh(description);
    this.scene.add(mesh);
    return mesh;
  }

  remove(mesh: THREE.Mesh): void {
    mesh.removeFromParent();
  }

  addVeil(name: string, vertexCount: number, indices: number[]): Veil {
    // WebGPURenderer blends before it encodes to sRGB, where the same alpha looks about three times as strong.
    const opacity = this.renderer instanceof THREE.WebGLRenderer ? 1 : 0.35;
    return createVeil(this.scene, name, vertexCount, indices, opacity);
  }

  async addGltf(source: string | Uint8Array, options: GltfOptions = {}): Promise<Model<THREE.Mesh>> {
    return (await import('./gltf.ts')).addGltf(this.scene, this.renderer, source, options);
  }

  setSky(sky: Sky | null): void {
    const kind = sky && (sky.kind ?? 'environment');
    this.scene.environment?.dispose();
    this.scene.environment = sky && kind === 'environment' ? environmentOf(sky) : null;
    if (this.skyLight?.name !== kind) {
      this.skyLight?.removeFromParent();
      this.skyLight = null;
    }
    if (!sky || !kind || kind === 'environment') return;
    this.skyLight ??= kind === 'ambient' ? new THREE.AmbientLight() : new THREE.HemisphereLight();
    const [above, below] = hemispheresOf(sky).map(colourOf);
    // These lights hold irradiance.
    Object.assign(this.skyLight, { name: kind, color: above, intensity: Math.PI });
    if (this.skyLight instanceof THREE.HemisphereLight) this.skyLight.groundColor = below;
    if (!this.skyLight.parent) this.scene.add(this.skyLight);
  }

  setSun(sun: Sun | null): void {
    if (!sun) {
      if (this.sun) this.scene.remove(this.sun, this.sun.target);
      this.sun = null;
      return;
    }
    const light = (this.sun ??= new THREE.DirectionalLight());
    if (!light.parent) this.scene.add(light, light.target);
    const { eye, centre, radius, far, size, bias, frozen } = shadowFrame(sun.direction, sun.shadow);
    light.color.copy(colourOf(sun.irradiance));
    light.position.set(...eye);
    light.target.position.set(...centre);
    light.castShadow = Boolean(sun.shadow);
    light.shadow.mapSize.set(size, size);
    Object.assign(light.shadow, { bias: -bias / far, normalBias: bias / 2, autoUpdate: !frozen, needsUpdate: true });
    Object.assign(light.shadow.camera, { left: -radius, right: radius, bottom: -radius, top: radius, near: 0, far });
    light.shadow.camera.updateProjectionMatrix();
  }

  setCamera(view: View): void {
    const { eye, target, up, fov, near, far } = completeView(view);
    this.camera.position.set(...eye);
    this.camera.up.set(...up);
    this.camera.lookAt(...target);
    Object.assign(this.camera, { fov: THREE.MathUtils.radToDeg(fov), near, far }).updateProjectionMatrix();
  }

  setFog(fog: Fog | null): void {
    this.scene.fog = fog && (this.scene.fog ?? new THREE.FogExp2(0));
    if (!fog) return;
    Object.assign(this.scene.fog!, { density: fog.density }).color.setRGB(...fog.colour);
  }

  setBackground(colour: Vec3): void {
    this.scene.background = colourOf(colour);
  }

  setToneMapping(enabled: boolean, exposure = 1): void {
    this.renderer.toneMapping = enabled ? THREE.ACESFilmicToneMapping : THREE.NoToneMapping;
    this.renderer.toneMappingExposure = exposure;
  }

  resize(width: number, height: number): void {
    this.renderer.setSize(width, height, false);
    this.camera.aspect = width / height;
    this.camera.updateProjectionMatrix();
  }

  toNative(vector: Vec3): Vec3 {
    return vector;
  }

  render(): void {
    this.#backEnd.beginFrame?.();
    this.renderer.render(this.scene, this.camera);
  }

  async draw(): Promise<void> {
    this.render();
    if (await vertexValuesArrived()) this.render();
  }

  async read(): Promise<Picture> {
    const read = () => this.#backEnd.readFloat(this.canvas.width, this.canvas.height, () => this.render());
    const [picture, wasLate] = await Promise.all([read(), vertexValuesArrived()]);
    return wasLate ? read() : picture;
  }

  finish(): Promise<void> {
    return this.#backEnd.finish();
  }

  override dispose(): void {
    this.renderer.dispose();
    if (this.renderer instanceof THREE.WebGLRenderer) this.renderer.forceContextLoss();
    super.dispose();
  }
}
