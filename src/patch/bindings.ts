import type { PatchTexture } from './effect.ts';
import type { DataTexture } from '../core/texture.ts';

/** How one engine holds a `DataTexture`. */
export interface TextureUploader<Native> {
  create(texture: DataTexture): Native;
  /** New texels at the same size. */
  update(native: Native, texture: DataTexture): void;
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

  /** Lets go of a material's textures from slot `keep` on. */
  release(held: (DataTexture | undefined)[], keep = 0): void {
    for (const texture of held.splice(keep)) this.#release(texture);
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
      this.#uploader.update(upload.native, texture);
      upload.version = version;
      return upload;
    }
    if (upload) this.#uploader.dispose(upload.native);
    upload = { native: this.#uploader.create(texture), version, width, height, depth, users: upload?.users ?? 0 };
    this.#uploads.set(texture, upload);
    return upload;
  }
}
