import { Picture } from './picture.ts';
import type {
  Fog,
  GltfOptions,
  MaterialDescription,
  MeshDescription,
  Model,
  Sky,
  StageOptions,
  Sun,
  Target,
  Vec3,
  Veil,
  View,
} from './types.ts';

/** A scene, a camera and a canvas, driven in the same way on every target. */
export abstract class StageBase<Mesh extends { material: object | null }, Library extends object> {
  readonly target: Target;
  readonly canvas: HTMLCanvasElement;
  readonly #ownsCanvas: boolean;

  constructor(target: Target, canvas: HTMLCanvasElement, options: StageOptions) {
    this.target = target;
    this.canvas = canvas;
    this.#ownsCanvas = !options.canvas;
  }

  /** This engine's `oldgrowth/…` module, loaded on first use. */
  abstract get oldgrowth(): Promise<Library>;
  /** The engine's own scene. */
  abstract readonly scene: object;
  /** The GPU's name. */
  abstract readonly device: string;
  /** What every capability needs in its options on this engine. */
  protected abstract readonly engineOptions: object;

  /** Returns the engine's own mesh. */
  abstract add(description: MeshDescription): Mesh;
  abstract remove(mesh: Mesh): void;

  /** The engine's own material, with no mesh. It takes vertex colours if asked. */
  material(material: MaterialDescription, vertexColours = false): object {
    const geometry = { positions: [0, 0, 0], indices: [0, 0, 0], colours: vertexColours ? [1, 1, 1] : undefined };
    const mesh = this.add({ geometry, material });
    const made = mesh.material!;
    this.remove(mesh);
    return made;
  }

  /** Its positions are in the scene's own space. */
  abstract addVeil(name: string, vertexCount: number, indices: number[]): Veil;
  /** Takes a URL, or the bytes of a .glb or a self-contained .gltf. */
  abstract addGltf(source: string | Uint8Array, options?: GltfOptions): Promise<Model<Mesh>>;
  abstract setSky(sky: Sky | null): void;
  /** Later calls change the same native light. */
  abstract setSun(sun: Sun | null): void;
  abstract setCamera(view: View): void;
  abstract setFog(fog: Fog | null): void;
  /** A flat colour, for the canvas. */
  abstract setBackground(colour: Vec3): void;
  /** The engine's ACES curve, on the canvas only. It starts off. */
  abstract setToneMapping(enabled: boolean, exposure?: number): void;
  abstract resize(width: number, height: number): void;
  /** A glTF-space point or direction in the scene's own space, and the other way round. */
  abstract toNative(vector: Vec3): Vec3;
  /** Submits one frame to the canvas at once. Babylon leaves out what is still compiling. */
  abstract render(): void;
  /** Waits until everything can be drawn, then submits one frame to the canvas. */
  abstract draw(): Promise<void>;
  /** Draws a frame into a float target: linear radiance with no tone mapping, and 0, 0, 0, 0 where nothing is. */
  abstract read(): Promise<Picture>;
  /** Resolves when the GPU has finished all that was submitted. */
  abstract finish(): Promise<void>;

  /** Calls `lightForest`, `growMoss` and their like, with the scene and the renderer filled in. */
  async call<Handle = unknown>(name: string, options: object = {}): Promise<Handle> {
    const capability = ((await this.oldgrowth) as Record<string, unknown>)[name];
    if (typeof capability !== 'function') throw new Error(`oldgrowth does not export ${name} for ${this.target}.`);
    return capability(this.scene, { ...this.engineOptions, ...options });
  }

  /** Draws a frame and copies it as the screen shows it. */
  async snapshot(): Promise<OffscreenCanvasRenderingContext2D> {
    const copy = new OffscreenCanvas(this.canvas.width, this.canvas.height).getContext('2d', {
      willReadFrequently: true,
    })!;
    await this.draw();
    copy.drawImage(this.canvas, 0, 0);
    return copy;
  }

  /** Draws a frame and reads it as the screen shows it: sRGB from 0 to 1, after any tone mapping. */
  async readDisplay(): Promise<Picture> {
    const { data, width, height } = (await this.snapshot()).getImageData(0, 0, this.canvas.width, this.canvas.height);
    return new Picture(
      Float32Array.from(data, (value) => value / 255),
      width,
      height,
    );
  }

  dispose(): void {
    if (this.#ownsCanvas) this.canvas.remove();
  }
}

/** Makes each native object once for each description object. */
export function memoise<Key extends object, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const made = new WeakMap<Key, Value>();
  return (key) => made.get(key) ?? made.set(key, make(key)).get(key)!;
}

export function webGlDevice(gl: WebGL2RenderingContext): string {
  return gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
}

export function webGpuDevice({ adapterInfo }: GPUDevice): string {
  return [adapterInfo.vendor, adapterInfo.architecture, adapterInfo.description].filter(Boolean).join(' ');
}

/** Browsers return from `finish` at once; a read-back really waits. */
export function finishWebGl(gl: WebGL2RenderingContext): void {
  const bound = gl.getParameter(gl.READ_FRAMEBUFFER_BINDING);
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, null);
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, bound);
}
