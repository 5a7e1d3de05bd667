import { brdfTable, irradianceMap, luminance, prefilteredChain, resizePanorama, vec3 } from 'oldgrowth/pbr';
import type { Panorama, Vec3 } from 'oldgrowth/pbr';
import { cross, normalize } from '../../../src/shading/gpu.ts';
import type { View } from '../../stage/index.ts';
import { FRAGMENT, MODES, VERTEX, type Mode } from './shader.ts';

export interface LabSettings {
  mode: Mode;
  baseColor: Vec3;
  compensate: boolean;
  /** Radians between the light and the eye, for D and G and the plot. */
  lightAngle: number;
  roughness: number;
}

const SAMPLERS = ['table', 'irradiance', 'chain', 'backdrop'];
/** The width that the settings cover on a wide window, in CSS pixels. */
const PANEL_WIDTH = 290;

/** The grid of spheres, in bare WebGL2: all of its shading is the text that `oldgrowth/pbr` gives. */
export class Spheres {
  readonly canvas = document.createElement('canvas');
  readonly #gl = this.canvas.getContext('webgl2', { antialias: false, preserveDrawingBuffer: true })!;
  readonly #program = this.#gl.createProgram();

  constructor() {
    const gl = this.#gl;
    for (const [type, source] of [
      [gl.VERTEX_SHADER, VERTEX],
      [gl.FRAGMENT_SHADER, FRAGMENT],
    ] as const) {
      const shader = gl.createShader(type)!;
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(this.#program, shader);
    }
    gl.linkProgram(this.#program);
    gl.useProgram(this.#program);
    SAMPLERS.forEach((name, unit) => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, name === 'table' ? gl.CLAMP_TO_EDGE : gl.REPEAT);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
      gl.uniform1i(this.#uniform(name), unit);
    });
    const { size, data } = brdfTable();
    this.#upload('table', [{ width: size, height: size, data }]);
    this.canvas.style.pointerEvents = 'none';
  }

  setSky(sky: Panorama): void {
    const chain = prefilteredChain(sky, 512);
    this.#upload('chain', chain);
    this.#upload('irradiance', [irradianceMap(chain[0], 64)]);
    this.#upload('backdrop', [resizePanorama(sky, Math.min(sky.width & ~1, 2048))]);
    const halves = resizePanorama(chain[0], 2).data;
    const [r, g, b] = [0, 1, 2].map((channel) => (halves[channel] + halves[4 + channel]) / 2);
    this.#gl.uniform1f(this.#uniform('lastLevel'), chain.length - 1);
    this.#gl.uniform1f(this.#uniform('exposure'), 0.45 / Math.max(luminance(vec3(r, g, b)), 1e-6));
  }

  draw(width: number, height: number, { eye, target }: View, settings: LabSettings): void {
    const gl = this.#gl;
    const { baseColor, lightAngle } = settings;
    Object.assign(this.canvas, { width, height });
    gl.viewport(0, 0, width, height);
    const back = normalize(vec3(...eye).sub(vec3(...target)));
    const right = normalize(cross(vec3(0, 1, 0), back));
    const axes = [right, cross(back, right), back].flatMap(({ x, y, z }) => [x, y, z]);
    const room = width * (innerWidth > 3 * PANEL_WIDTH ? 1 - PANEL_WIDTH / innerWidth : 1);
    const sideways = Math.sin(lightAngle) * Math.SQRT1_2;
    gl.uniformMatrix3fv(this.#uniform('toWorld'), false, axes);
    gl.uniform2f(this.#uniform('centre'), room / 2, height / 2);
    gl.uniform1f(this.#uniform('cellPixels'), Math.min(room / 7.4, height / 5));
    gl.uniform3f(this.#uniform('baseColor'), baseColor.x, baseColor.y, baseColor.z);
    gl.uniform3f(this.#uniform('toLight'), -sideways, sideways, Math.cos(lightAngle));
    gl.uniform1f(this.#uniform('mode'), MODES.indexOf(settings.mode));
    gl.uniform1f(this.#uniform('compensate'), Number(settings.compensate));
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }

  #uniform(name: string): WebGLUniformLocation | null {
    return this.#gl.getUniformLocation(this.#program, name);
  }

  #upload(name: string, levels: Panorama[]): void {
    const gl = this.#gl;
    const [stored, given] = name === 'table' ? [gl.RG16F, gl.RG] : [gl.RGBA16F, gl.RGBA];
    gl.activeTexture(gl.TEXTURE0 + SAMPLERS.indexOf(name));
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, levels.length - 1);
    levels.forEach(({ width, height, data }, level) => {
      // A sun passes the largest half float.
      const held = data.map((value) => Math.min(value, 65504));
      gl.texImage2D(gl.TEXTURE_2D, level, stored, width, height, 0, given, gl.FLOAT, held);
    });
  }
}
