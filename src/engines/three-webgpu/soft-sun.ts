import * as tsl from 'three/tsl';
import {
  NodeMaterial,
  RenderTarget,
  type DepthTexture,
  type Material,
  type Node,
  type Renderer,
  type Scene,
  type Texture,
} from 'three/webgpu';
import { effectsMoveVertices } from '../../patch/attach.ts';
import { shaderText, type Language, type ShaderCode } from '../../patch/code.ts';
import type { SoftSunOptions } from '../../features/sun/options.ts';
import * as programs from '../../features/sun/programs.ts';
import { SoftSun } from '../../features/sun/soft-sun.ts';
import type { ThreeHost } from '../three-common/host.ts';
import { hostForCall, type RendererOptions } from '../three-common/options.ts';
import type { MapRenderer } from '../three-common/shadow-maps.ts';
import { threeSunEngine } from '../three-common/soft-sun.ts';
import { hostOf, sharePatch } from './patcher.ts';
import { Snippet } from './snippet.ts';
import type { Loose } from './stages.ts';

const ATTRIBUTE_TYPES: Record<string, string> = { position: 'vec3', card: 'vec3', phase: 'float' };

const movesVertices = (material: Loose): boolean =>
  !!(material.positionNode || material.castShadowPositionNode || material.vertexNode) ||
  // Our own shader cannot know these cut-outs either.
  !!(
    material.maskNode ||
    material.maskShadowNode ||
    material.opacityNode ||
    (material.colorNode && material.alphaTest)
  ) ||
  effectsMoveVertices(material);

function mapRenderer(host: ThreeHost<Renderer>): MapRenderer {
  const { renderer } = host;
  const { gl } = renderer.backend as Loose;
  const language: Language = gl ? 'glsl' : 'wgsl';

  function snippet(type: string, uses: readonly ShaderCode[], write: (snippet: Snippet) => string): Loose {
    const made = new Snippet(type);
    if (uses.length) made.use(tsl.code(shaderText(uses, language)), 'code');
    made.text = write(made);
    return made;
  }
  const attributeIn = (made: Snippet) => (name: string) =>
    made.use(tsl.attribute(name, ATTRIBUTE_TYPES[name] ?? 'vec4'));
  const texelIn = (made: Snippet): string => (gl ? 'gl_FragCoord.xy' : made.use(tsl.screenCoordinate));
  function textureIn(made: Snippet, texture: Texture, sampled: boolean): string {
    const node = tsl.texture(texture);
    return [made.use(node, 'property'), ...(sampled && !gl ? [made.use(node, 'sampler')] : [])].join();
  }
  const material = (vertexNode: Node, fragmentNode: Node): NodeMaterial =>
    Object.assign(new NodeMaterial(), { vertexNode, fragmentNode, fog: false, setupDepth() {} });

  const depthsLoadedBy = new WeakMap<Material, DepthTexture>();

  /** Patches find their weather and their clock by the scene that they are drawn in. */
  function drawAsPartOfScene(object: Loose, _scene: Scene, ...rest: Loose[]): void {
    const depths = depthsLoadedBy.get(object.material);
    const compareFunction = depths?.compareFunction;
    // In compatibility mode, three declares a depth map that has no comparison as a plain texture, which may be loaded.
    if (depths) depths.compareFunction = null;
    (renderer as Loose).renderObject(object, host.scene, ...rest);
    if (depths) depths.compareFunction = compareFunction!;
  }

  return {
    gl,
    reversedDepth: (renderer as Loose).reversedDepthBuffer === true,
    createTarget: (width, height, options) => new RenderTarget(width, height, options),

    quadMaterial(pass, source) {
      const corner = tsl.vec4(tsl.positionGeometry, 1);
      if (!pass) return material(corner, tsl.vec4(0));
      const color = snippet('vec4', pass.uses, (it) =>
        pass.call(textureIn(it, source!, !pass.readsDepths), texelIn(it), language),
      );
      const made = material(corner, color);
      if (pass.readsDepths && !gl) depthsLoadedBy.set(made, source as DepthTexture);
      return made;
    },

    batchMaterial({ kind, texture, channel, mask }) {
      const position = snippet('vec4', programs.CASTER_VERTEX_CODE, (it) => programs.casterPosition(attributeIn(it)));
      if (kind === 'solid') return material(position, tsl.vec4(0));
      const card = tsl.varying(snippet('vec3', [], (it) => `(${programs.casterCard(attributeIn(it))})`));
      const uniform = (values: number[]): Node => tsl.uniform((tsl as Loose).vec4(...values));
      const discard = snippet('void', programs.CASTER_FRAGMENT_CODE, (it) =>
        programs.casterDiscard(kind, {
          card: it.use(card),
          texel: texelIn(it),
          map: texture ? textureIn(it, texture as Texture, true) : '',
          channel: it.use(uniform(channel)),
          mask: it.use(uniform(mask)),
        }),
      );
      return material(position, tsl.Fn(() => (discard.toStack(), tsl.vec4(0)))());
    },

    versionOf: (original) => original.version,

    stripCopy(copy: Loose, original: Loose) {
      sharePatch(original, copy);
      copy.positionNode = original.castShadowPositionNode ?? original.positionNode ?? null;
      copy.maskNode = original.maskShadowNode ?? original.maskNode ?? null;
      Object.assign(copy, { lights: false, mrtNode: null, outputNode: null, oldgrowthCaster: 'caster' });
      Object.assign(copy, {
        setupDepth() {},
        setupVariants() {},
        setupAmbientOcclusion() {},
        setupLighting: () => tsl.vec3(0),
      });
    },

    render(scene, camera, target) {
      const { autoClear, sortObjects } = renderer;
      const previous = renderer.getRenderTarget();
      const face = renderer.getActiveCubeFace();
      const level = renderer.getActiveMipmapLevel();
      const outputs = renderer.getMRT();
      const drawObject = renderer.getRenderObjectFunction();
      renderer.autoClear = false;
      renderer.sortObjects = true;
      renderer.setMRT(null).setRenderTarget(target);
      renderer.setRenderObjectFunction(drawAsPartOfScene);
      renderer.render(scene, camera);
      renderer.setRenderObjectFunction(drawObject);
      renderer.setMRT(outputs).setRenderTarget(previous, face, level);
      renderer.autoClear = autoClear;
      renderer.sortObjects = sortObjects;
    },
  };
}

/** Gives the sun true penumbrae, in place of its own shadow map, until `dispose`. */
export async function softSun(scene: Scene, options: SoftSunOptions & RendererOptions<Renderer>): Promise<SoftSun> {
  const host = hostForCall('softSun', 'three-webgpu', hostOf, scene, options);
  await host.renderer.init();
  return SoftSun.start(
    threeSunEngine(host, () => mapRenderer(host), movesVertices as (material: Material) => boolean),
    options,
  );
}
