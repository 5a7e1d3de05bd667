import type { PatchTexture } from './effect.ts';
import type { Patch } from './patch.ts';
import { remember } from '../core/remember.ts';
import { boxesSince, type DataTexture, type TexelBox } from '../core/texture.ts';

/** How one engine holds a `DataTexture`. */
export interface TextureUploader<Native> {
  create(texture: DataTexture): Native;
  /** New texels at the same size. If there are `boxes`, the array is the same and nothing else in it has changed. */
  update(native: Native, texture: DataTexture, boxes: readonly TexelBox[] | undefined): void;
  dispose(native: Native): void;
}

interface Upload<Native> {
  native: Native;
  version: number;
  width: number;
  height: number;
  depth: number;
  users: number;
}

/** Uploads each `DataTexture` once, however many materials use it, and frees it after the last. */
export class TextureCache<Native> {
  readonly #uploads = new WeakMap<DataTexture, Upload<Native>>();
  readonly #uploader: TextureUploader<Native>;

  constructor(uploader: TextureUploader<Native>) {
    this.#uploader = uploader;
  }

  /** The engine's texture for slot `index` of a material, whose textures so far are in `held`. */
  bind(held: (DataTexture | undefined)[], index: number, texture: PatchTexture): Native {
    const data = texture.kind === 'engine' ? undefined : texture;
    if (held[index] !== data) {
      if (data) this.#current(data).users++;
      this.#release(held[index]);
      held[index] = data;
    }
    return texture.kind === 'engine' ? (texture.native as Native) : this.#current(texture).native;
  }

  release(held: (DataTexture | undefined)[]): void {
    for (const texture of held.splice(0)) this.#release(texture);
  }

  #release(texture: DataTexture | undefined): void {
    const upload = texture && this.#uploads.get(texture);
    if (!upload || --upload.users) return;
    this.#uploader.dispose(upload.native);
    this.#uploads.delete(texture);
  }

  #current(texture: DataTexture): Upload<Native> {
    const { version, width, height, depth } = texture;
    let upload = this.#uploads.get(texture);
    if (upload?.version === version) return upload;
    if (upload?.width === width && upload.height === height && upload.depth === depth) {
      this.#uploader.update(upload.native, texture, boxesSince(texture, upload.version));
      upload.version = version;
      return upload;
    }
    if (upload) this.#uploader.dispose(upload.native);
    upload = { native: this.#uploader.create(texture), version, width, height, depth, users: upload?.users ?? 0 };
    this.#uploads.set(texture, upload);
    return upload;
  }
}

const holdNothing = (): (DataTexture | undefined)[] => [];

/** The textures of one material, whose meshes may draw with different patches. */
export class MaterialTextures<Native> {
  readonly #cache: TextureCache<Native>;
  readonly #held = new Map<Patch, (DataTexture | undefined)[]>();
  readonly #retired: (DataTexture | undefined)[][] = [];

  constructor(cache: TextureCache<Native>) {
    this.#cache = cache;
  }

  /** The engine's texture for one of the patch's slots. */
  bind(patch: Patch, index: number): Native {
    const held = remember(this.#held, patch, holdNothing);
    if (this.#retired.length) {
      patch.textures.forEach((slot, i) => this.#cache.bind(held, i, slot.read()));
      this.#releaseRetired();
    }
    return this.#cache.bind(held, index, patch.textures[index].read());
  }

  /** Lets go of the patches so far when the next is bound, so that the textures they share stay uploaded. */
  retire(next: Patch | undefined): void {
    this.#retired.push(...this.#held.values());
    this.#held.clear();
    if (!next?.textures.length) this.#releaseRetired();
  }

  #releaseRetired(): void {
    for (const held of this.#retired.splice(0)) this.#cache.release(held);
  }
}
