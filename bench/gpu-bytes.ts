/** Counts what WebGL is asked to hold, by watching its calls. */

type Gl = WebGL2RenderingContext;
type Watcher = (gl: Gl, ...args: never[]) => void;

const GL = WebGL2RenderingContext;
/** Other formats are taken for four bytes. */
const TEXEL_BYTES: Record<number, number> = { [GL.R8]: 1, [GL.RGBA16F]: 8, [GL.RGBA32F]: 16 };
const BINDINGS: Record<number, number> = {
  [GL.ARRAY_BUFFER]: GL.ARRAY_BUFFER_BINDING,
  [GL.ELEMENT_ARRAY_BUFFER]: GL.ELEMENT_ARRAY_BUFFER_BINDING,
  [GL.UNIFORM_BUFFER]: GL.UNIFORM_BUFFER_BINDING,
  [GL.PIXEL_PACK_BUFFER]: GL.PIXEL_PACK_BUFFER_BINDING,
  [GL.TEXTURE_2D]: GL.TEXTURE_BINDING_2D,
  [GL.TEXTURE_3D]: GL.TEXTURE_BINDING_3D,
  [GL.TEXTURE_2D_ARRAY]: GL.TEXTURE_BINDING_2D_ARRAY,
  [GL.RENDERBUFFER]: GL.RENDERBUFFER_BINDING,
};
/** Every 2D texture is counted with mips. */
const WITH_MIPS = 4 / 3;

export function countGpuBytes(): { bytes(): number; stop(): void } {
  const held = new Map<object, { gl: Gl; bytes: number }>();
  const hold = (gl: Gl, target: number, bytes: number): void =>
    void held.set(gl.getParameter(BINDINGS[target] ?? GL.TEXTURE_BINDING_CUBE_MAP), { gl, bytes });
  const texels = (gl: Gl, target: number, format: number, count: number): void =>
    hold(gl, target, (TEXEL_BYTES[format] ?? 4) * count * (target in BINDINGS ? 1 : 6));
  const flat = (gl: Gl, target: number, _: number, format: number, width: number, height: number): void =>
    texels(gl, target, format, width * height * WITH_MIPS);
  const deep = (
    gl: Gl,
    target: number,
    _: number,
    format: number,
    width: number,
    height: number,
    depth: number,
  ): void => texels(gl, target, format, width * height * depth);
  const drop = (_: Gl, object: object): void => void held.delete(object);
  const watchers: Record<string, Watcher> = {
    bufferData: (gl, target: number, data: number | BufferSource) =>
      hold(gl, target, typeof data === 'number' ? data : data.byteLength),
    // The short form takes its size from an image, and ends at that argument.
    texImage2D(gl, target: number, level: number, format: number, width: number, height: number, last: ImageData | 0) {
      if (!level) flat(gl, target, level, format, last ? last.width : width, last ? last.height : height);
    },
    texStorage2D: flat,
    texImage3D: deep,
    texStorage3D: deep,
    renderbufferStorage: (gl, target: number, format: number, width: number, height: number) =>
      texels(gl, target, format, width * height),
    deleteBuffer: drop,
    deleteTexture: drop,
    deleteRenderbuffer: drop,
  };
  const methods = GL.prototype as unknown as Record<string, (this: Gl, ...args: never[]) => void>;
  const originals = Object.fromEntries(Object.keys(watchers).map((name) => [name, methods[name]]));
  for (const [name, watch] of Object.entries(watchers)) {
    methods[name] = function (...args) {
      originals[name].apply(this, args);
      watch(this, ...args);
    };
  }
  return {
    bytes: () => [...held.values()].reduce((sum, { gl, bytes }) => sum + (gl.isContextLost() ? 0 : bytes), 0),
    stop: () => void Object.assign(methods, originals),
  };
}
