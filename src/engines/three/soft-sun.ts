import {
  REVISION,
  ShaderMaterial,
  WebGLRenderTarget,
  Camera,
  Material,
  type Mesh,
  type Scene,
  type WebGLRenderer,
} from 'three';
import { effectsMoveVertices, effectsOn } from '../../patch/attach.ts';
import { shaderText } from '../../patch/code.ts';
import { RELEASE_DISCARDS } from '../../patch/discards.ts';
import { remember } from '../../core/remember.ts';
import type { SoftSunOptions } from '../../features/sun/options.ts';
import * as programs from '../../features/sun/programs.ts';
import { SoftSun } from '../../features/sun/soft-sun.ts';
import type { ThreeHost } from '../three-common/host.ts';
import { hostForCall, type RendererOptions } from '../three-common/options.ts';
import type { MapRenderer } from '../three-common/shadow-maps.ts';
import { threeSunEngine } from '../three-common/soft-sun.ts';
import { compiledOf, hostOf } from './patcher.ts';

const ALPHA_TEST = '#include <alphatest_fragment>';
const MOVES_VERTEX = /\b(transformed|mvPosition|gl_Position)(\.\w+)?\s*[-+*/]?=(?!=)/g;
const ATTRIBUTES = 'attribute vec3 card;attribute vec4 rowX,rowY,rowZ;attribute float phase;';
const NO_PLANES: never[] = [];

const movedByHook = new WeakMap<object, boolean>();

function hookMovesVertices({ shader, stockVertexShader }: NonNullable<ReturnType<typeof compiledOf>>): boolean {
  const moves = (text: string): number => text.match(MOVES_VERTEX)?.length ?? 0;
  return moves(shader.vertexShader) > moves(stockVertexShader);
}

const compiledAt = new WeakMap<Material, number>();

/** What a hook does is known once it has run, which for a caster that was never in view it has not. */
function compileOnce(host: ThreeHost<WebGLRenderer>, material: Material, mesh: Mesh): void {
  if (compiledAt.get(material) === material.version || !effectsOn(material).length) return;
  compiledAt.set(material, material.version);
  const hooked = String(material.onBeforeCompile) !== String(Material.prototype.onBeforeCompile);
  if (hooked || effectsMoveVertices(material)) host.renderer.compile(mesh, host.camera ?? new Camera(), host.scene);
}

function movesVertices(host: ThreeHost<WebGLRenderer>, material: Material, mesh: Mesh): boolean {
  if (mesh.customDepthMaterial || 'isShaderMaterial' in material) return true;
  compileOnce(host, material, mesh);
  const compiled = compiledOf(material);
  return effectsMoveVertices(material) || (!!compiled && remember(movedByHook, compiled, hookMovesVertices as never));
}

function mapRenderer(host: ThreeHost<WebGLRenderer>): MapRenderer {
  const { renderer } = host;
  return {
    gl: renderer.getContext() as WebGL2RenderingContext,
    reversedDepth: !!renderer.state.buffers.depth.getReversed?.(),
    createTarget: (width, height, options) => new WebGLRenderTarget(width, height, options),

    quadMaterial: (pass, source) =>
      new ShaderMaterial({
        uniforms: { source: { value: source } },
        vertexShader: 'void main(){gl_Position=vec4(position,1.);}',
        fragmentShader: `uniform highp sampler2D source;${pass ? shaderText(pass.uses, 'glsl') : ''}
          void main(){gl_FragColor=${pass?.call('source', 'gl_FragCoord.xy', 'glsl') ?? 'vec4(0.)'};}`,
      }),

    batchMaterial({ kind, texture, channel, mask }) {
      const names = { card: 'vCard', texel: 'gl_FragCoord.xy', map: 'cutout', channel: 'channel', mask: 'mask' };
      return new ShaderMaterial({
        uniforms: { cutout: { value: texture }, channel: { value: channel }, mask: { value: mask } },
        vertexShader: `${ATTRIBUTES}varying vec3 vCard;${shaderText(programs.CASTER_VERTEX_CODE, 'glsl')}
          void main(){gl_Position=${programs.casterPosition(String)};${kind === 'solid' ? '' : `vCard=${programs.casterCard(String)};`}}`,
        fragmentShader: `varying vec3 vCard;uniform sampler2D cutout;uniform vec4 channel,mask;
          ${shaderText(programs.CASTER_FRAGMENT_CODE, 'glsl')}
          void main(){${programs.casterDiscard(kind, names)}gl_FragColor=vec4(0.);}`,
      });
    },

    versionOf: (material) => compiledOf(material) ?? material.version,

    // Calling the user's hook again would take its uniforms away from the picture, so its last result is used.
    stripCopy(copy, original) {
      const compiled = compiledOf(original)?.shader;
      // three would fill the uniforms that both share with the lights of the maps' scene, which has none.
      if ('isShaderMaterial' in copy) Object.assign(copy, { lights: false });
      copy.customProgramCacheKey = () => `og-caster|${compiled ? original.customProgramCacheKey() : ''}`;
      copy.onBeforeRender = (_renderer, _scene, camera, ...rest) =>
        original.onBeforeRender(renderer, host.scene, host.camera ?? camera, ...rest);
      copy.onBeforeCompile = (shader) => {
        const { vertexShader, fragmentShader, defines, uniforms } = compiled ?? shader;
        const end = fragmentShader.indexOf(ALPHA_TEST);
        if (compiled && end < 0)
          throw new Error(`oldgrowth: "${ALPHA_TEST}" is missing from a material's shader in three r${REVISION}.`);
        const cut =
          'isShaderMaterial' in copy
            ? fragmentShader
            : `${fragmentShader.slice(0, end)}${ALPHA_TEST}${RELEASE_DISCARDS}gl_FragColor=vec4(0.);}`;
        Object.assign(shader, {
          vertexShader,
          fragmentShader: cut,
          defines,
          uniforms: { ...uniforms, ...shader.uniforms },
        });
      };
    },

    render(scene, camera, target) {
      const { autoClear, sortObjects, info, xr, clippingPlanes } = renderer;
      const { autoReset } = info;
      const { enabled } = xr;
      const previous = renderer.getRenderTarget();
      const face = renderer.getActiveCubeFace();
      const level = renderer.getActiveMipmapLevel();
      renderer.autoClear = info.autoReset = xr.enabled = false;
      renderer.sortObjects = true;
      renderer.clippingPlanes = NO_PLANES;
      renderer.setRenderTarget(target as WebGLRenderTarget);
      renderer.render(scene, camera);
      renderer.setRenderTarget(previous, face, level);
      renderer.autoClear = autoClear;
      renderer.sortObjects = sortObjects;
      renderer.clippingPlanes = clippingPlanes;
      info.autoReset = autoReset;
      xr.enabled = enabled;
    },
  };
}

/** Gives the sun true penumbrae, in place of its own shadow map, until `dispose`. */
export async function softSun(
  scene: Scene,
  options: SoftSunOptions & RendererOptions<WebGLRenderer>,
): Promise<SoftSun> {
  const host = hostForCall('softSun', 'three', hostOf, scene, options);
  return SoftSun.start(
    threeSunEngine(
      host,
      () => mapRenderer(host),
      (material, mesh) => movesVertices(host, material, mesh),
    ),
    options,
  );
}
