/** Full-tile passes on a private WebGL2 context, so that one code path serves every engine and back end. */
import { remember } from '../core/remember.ts';
import { breathe } from '../core/slices.ts';
import { gpuFinished } from './fence.ts';
import { shaderText, type ShaderCode } from '../patch/code.ts';

export interface Pass {
  uses: readonly ShaderCode[];
  /** GLSL statements. They read `uv`, `values` and `input0`…, and write `output0` and `output1`. */
  main: string;
  values: readonly [number, number, number, number];
  inputs?: readonly WebGLTexture[];
}

/** Textures are RGBA8, repeat, and last until the job ends. */
export interface Passes {
  upload(image: ImageBitmap): WebGLTexture;
  draw(pass: Pass): [WebGLTexture, WebGLTexture];
  read(texture: WebGLTexture): Uint8Array;
}

const VERTEX = `#version 300 es
out vec2 uv;
void main(){uv=vec2(gl_VertexID&1,gl_VertexID>>1)*2.;gl_Position=vec4(uv*2.-1.,0.,1.);}`;
const HEADER = `#version 300 es
precision highp float;precision highp int;precision highp sampler2D;
in vec2 uv;uniform vec4 values;uniform sampler2D input0,input1,input2;
layout(location=0) out vec4 output0;layout(location=1) out vec4 output1;
`;
/** Browsers allow a page few contexts, so ours goes back once a burst of jobs is over. */
const IDLE_MILLISECONDS = 5000;
/** A strip that is drawn this quickly is followed by one twice as high. */
const [FIRST_STRIP_ROWS, QUICK_STRIP_MS] = [8, 10];
/** Two megabytes of the widest tile, which take a few milliseconds to copy. */
const ROWS_A_READ = 256;

let shared: { gl: WebGL2RenderingContext; programs: Map<string, WebGLProgram> } | undefined;
let idleTimer: ReturnType<typeof setTimeout> | undefined;

/** WebKit gives an OffscreenCanvas no WebGL2 on some systems, so that kind serves only in a worker. */
function createCanvas(): HTMLCanvasElement | OffscreenCanvas {
  if (typeof document === 'undefined') return new OffscreenCanvas(1, 1);
  return Object.assign(document.createElement('canvas'), { width: 1, height: 1 });
}

function keepContext(): void {
  clearTimeout(idleTimer);
  idleTimer = setTimeout(() => {
    shared?.gl.getExtension('WEBGL_lose_context')?.loseContext();
    shared = undefined;
  }, IDLE_MILLISECONDS);
}

function openContext(): NonNullable<typeof shared> {
  if (!shared || shared.gl.isContextLost()) {
    const gl = createCanvas().getContext('webgl2', { antialias: false, depth: false }) as WebGL2RenderingContext | null;
    if (!gl) throw new Error('Making a texture needs WebGL2, and the browser refused a context.');
    shared = { gl, programs: new Map() };
  }
  keepContext();
  return shared;
}

export function gpuName(): string {
  const { gl } = openContext();
  return gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
}

function link(gl: WebGL2RenderingContext, fragment: string): WebGLProgram {
  const program = gl.createProgram();
  const shaders = [VERTEX, fragment].map((source, index) => {
    const shader = gl.createShader(index ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER)!;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return shader;
  });
  gl.linkProgram(program);
  if (gl.getProgramParameter(program, gl.LINK_STATUS)) return program;
  throw new Error(`A texture's shader did not compile: ${gl.getShaderInfoLog(shaders[1])}`);
}

/** A job's textures on the shared context. Other jobs may use the context between its steps. */
interface Job extends Passes {
  gl: WebGL2RenderingContext;
  /** Links a pass and makes its outputs, with nothing drawn yet. */
  prepare(pass: Pass): { outputs: [WebGLTexture, WebGLTexture]; drawRows(first: number, count: number): void };
  readRows(texture: WebGLTexture, data: Uint8Array, first: number, count: number): void;
  end(): void;
}

function beginJob(width: number, height: number): Job {
  const { gl, programs } = openContext();
  const textures: WebGLTexture[] = [];
  const framebuffer = gl.createFramebuffer();

  const create = (): WebGLTexture => {
    const texture = gl.createTexture();
    textures.push(texture);
    gl.activeTexture(gl.TEXTURE7);
    gl.bindTexture(gl.TEXTURE_2D, texture);
    return texture;
  };
  const attach = (texture: WebGLTexture, slot: number): WebGLTexture => {
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0 + slot, gl.TEXTURE_2D, texture, 0);
    return texture;
  };
  const target = (): WebGLTexture => {
    const texture = create();
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, width, height);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    return texture;
  };

  const upload: Passes['upload'] = (image) => {
    const texture = create();
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, image);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    return texture;
  };
  const prepare: Job['prepare'] = ({ uses, main, values, inputs = [] }) => {
    const source = `${HEADER}${shaderText(uses, 'glsl')}void main(){output1=vec4(0.);${main}}`;
    const program = remember(programs, source, () => link(gl, source));
    const locations = ['values', ...inputs.map((_, unit) => `input${unit}`)].map((name) =>
      gl.getUniformLocation(program, name),
    );
    const outputs: [WebGLTexture, WebGLTexture] = [target(), target()];
    const drawRows = (first: number, count: number): void => {
      gl.useProgram(program);
      gl.uniform4f(locations[0], ...values);
      inputs.forEach((input, unit) => {
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(gl.TEXTURE_2D, input);
        gl.uniform1i(locations[1 + unit], unit);
      });
      gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
      outputs.forEach(attach);
      gl.drawBuffers([gl.COLOR_ATTACHMENT0, gl.COLOR_ATTACHMENT1]);
      gl.viewport(0, 0, width, height);
      gl.enable(gl.SCISSOR_TEST);
      gl.scissor(0, first, width, count);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
    };
    return { outputs, drawRows };
  };
  const draw: Passes['draw'] = (pass) => {
    const { outputs, drawRows } = prepare(pass);
    drawRows(0, height);
    return outputs;
  };
  const readRows: Job['readRows'] = (texture, data, first, count) => {
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT1, gl.TEXTURE_2D, null, 0);
    attach(texture, 0);
    gl.readPixels(0, first, width, count, gl.RGBA, gl.UNSIGNED_BYTE, data, 4 * width * first);
    const error = gl.isContextLost() ? gl.CONTEXT_LOST_WEBGL : gl.getError();
    if (error) throw new Error(`The GPU could not make a ${width} × ${height} texture (WebGL error ${error}).`);
  };
  const read: Passes['read'] = (texture) => {
    const data = new Uint8Array(width * height * 4);
    readRows(texture, data, 0, height);
    return data;
  };
  const end = (): void => {
    gl.deleteFramebuffer(framebuffer);
    for (const texture of textures) gl.deleteTexture(texture);
  };
  return { gl, prepare, upload, draw, read, readRows, end };
}

/** Runs a job whose passes all draw `width` × `height` texels. Row 0 is at v = 0. */
export function runPasses<Result>(width: number, height: number, run: (passes: Passes) => Result): Result {
  const job = beginJob(width, height);
  try {
    return run(job);
  } finally {
    job.end();
  }
}

/**
 * The texels of the square textures that `run` returns. The page carries on while the GPU draws them, in strips,
 * since an engine that asks the GPU anything waits for whatever it is drawing.
 */
export async function awaitPasses(
  size: number,
  run: (passes: Pick<Passes, 'draw'>) => WebGLTexture[],
): Promise<Uint8Array[]> {
  const job = beginJob(size, size);
  try {
    const prepared: ReturnType<Job['prepare']>[] = [];
    const textures = run({ draw: (pass) => prepared[prepared.push(job.prepare(pass)) - 1].outputs });
    for (const { drawRows } of prepared) {
      for (let row = 0, rows = FIRST_STRIP_ROWS; row < size;) {
        const startMs = performance.now();
        drawRows(row, rows);
        row += rows;
        await gpuFinished(job.gl, keepContext);
        if (performance.now() - startMs < QUICK_STRIP_MS) rows *= 2;
      }
    }
    const images = textures.map(() => new Uint8Array(4 * size * size));
    for (const [index, texture] of textures.entries()) {
      for (let row = 0; row < size; row += ROWS_A_READ) {
        await breathe();
        keepContext();
        job.readRows(texture, images[index], row, Math.min(ROWS_A_READ, size - row));
      }
    }
    return images;
  } finally {
    job.end();
  }
}
