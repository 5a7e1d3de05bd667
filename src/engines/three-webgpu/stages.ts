/** Where a patch's stages go in a node material. Each function runs inside one of the material's setup steps. */
import * as tsl from 'three/tsl';
import { Matrix4, type Mesh, type Node, type NodeBuilder, type NodeFrame, type Texture } from 'three/webgpu';
import { typeName } from '../../patch/code.ts';
import type { Stage } from '../../patch/effect.ts';
import { fieldsFrom, pixelSteps, SUN_IRRADIANCE, TO_SUN, type Patch } from '../../patch/patch.ts';
import { remember } from '../../core/remember.ts';
import { batchedMatrices } from '../three-common/geometry.ts';
import { meshIdentity } from '../three-common/attributes.ts';
import { languageOf, Snippet } from './snippet.ts';

// three's own typings do not describe node internals, on which this file depends.
// oxlint-disable-next-line typescript/no-explicit-any
export type Loose = any;
const { expression, float, vec3, vec4 } = tsl as Loose;

/** Materials that share a program share its nodes, so each draw asks for its own material's data. */
export interface Binder {
  bind(frame: NodeFrame): Patch;
  texture(frame: Pick<NodeFrame, 'material'>, index: number): Texture;
}

const toWorld = (direction: Loose): Node => vec4(direction, 0).mul(tsl.cameraViewMatrix).xyz;

function instanceMatrix({ object }: NodeBuilder): Loose {
  if ('isInstancedMesh' in object) return (tsl as Loose).referenceAttribute('instanceMatrix', 'mat4');
  if (!('isBatchedMesh' in object)) return undefined;
  const matrices = (tsl as Loose).textureLoad(batchedMatrices(object as Loose));
  matrices.onObjectUpdate((frame: Loose) => batchedMatrices(frame.object));
  const size = tsl.int((tsl as Loose).textureSize(matrices, 0).x);
  const first = tsl.int((tsl as Loose).batchIndirectIndex).mul(4);
  const column = (i: number): Node => matrices.load(tsl.ivec2(first.mod(size).add(i), first.div(size)));
  return (tsl as Loose).mat4(...[0, 1, 2, 3].map(column));
}

function identity({ object }: NodeBuilder): Node {
  const own = tsl.uniform(0).onObjectUpdate((frame) => meshIdentity(frame.object as Mesh, frame.material!));
  return own.add(float('isBatchedMesh' in object ? (tsl as Loose).batchIndirectIndex : tsl.instanceIndex));
}

/** One build of one patched material. */
export class StageBuilder {
  readonly #patch: Patch;
  readonly #builder: Loose;
  readonly #binder: Binder;
  readonly #material: object;
  readonly #nodes = new Map<string, Node>();
  readonly #shadowOffset: Loose = tsl.varyingProperty('vec3', 'ogShadowOffset');
  readonly #varyings: Record<string, Loose>;

  constructor(patch: Patch, builder: NodeBuilder, binder: Binder, material: object) {
    this.#patch = patch;
    this.#builder = builder;
    this.#binder = binder;
    this.#material = material;
    this.#varyings = fieldsFrom(patch.varyings, (name, type) =>
      (tsl as Loose).varyingProperty(typeName(type, 'glsl'), name),
    );
  }

  /** Four of the patch's vectors travel in each matrix, which keeps the updates of a draw few. */
  #uniforms(group: number): Node {
    return remember(this.#nodes, `uniforms${group}`, () => {
      const matrix = new Matrix4();
      return tsl.uniform(matrix).onObjectUpdate((frame) => {
        const { uniforms } = this.#binder.bind(frame);
        for (let i = 0; i < 16; i++) matrix.elements[i] = uniforms[group * 16 + i] ?? 0;
        return matrix;
      });
    });
  }

  #texture(index: number): Node {
    return remember(this.#nodes, `texture${index}`, () => {
      const first = this.#binder.texture({ material: this.#material as Loose }, index);
      const node = this.#patch.textures[index].type === 'Texture3D' ? tsl.texture3D(first) : tsl.texture(first);
      // This is how three is told to declare a comparison sampler, in either language.
      (node as Loose)._samplerComparison = this.#patch.textures[index].type === 'TextureDepth';
      return (node as Loose).onObjectUpdate((frame: NodeFrame) => this.#binder.texture(frame, index));
    });
  }

  /** Adds a stage to the current stack. `wrap` may put lines of its own around the stage's. */
  #run(
    stage: Stage,
    fields: Record<string, Node | string | false | undefined>,
    wrap = (run: string, _snippet: Snippet): string => run,
  ): void {
    const language = languageOf(this.#builder);
    const shader = stage === 'vertex' ? stage : 'fragment';
    const snippet = new Snippet('void');
    snippet.use(
      remember(this.#nodes, shader, () => tsl.code(this.#patch.declarations(shader, language))),
      'code',
    );
    const texts = Object.entries(fields).map(([name, of]) => [
      name,
      of && (typeof of === 'string' ? of : snippet.value(of)),
    ]);
    snippet.text = wrap(this.#patch.run(stage, language, Object.fromEntries(texts)), snippet)
      .replace(/ogUniforms\[(\d+)]/g, (_, slot) => `${snippet.use(this.#uniforms(slot >> 2))}[${slot & 3}]`)
      .replace(/ogTexture(\d+)(Sampler)?/g, (_, i, sampler) =>
        snippet.use(this.#texture(+i), sampler ? 'sampler' : 'property'),
      );
    snippet.toStack();
  }

  /** After three has placed the vertex in its instance. */
  vertex(): void {
    const patch = this.#patch;
    if (!patch.has('vertex')) return;
    const mesh: Mesh = this.#builder.object;
    const has = (name: string): boolean => mesh.geometry.hasAttribute(name);
    const instance = instanceMatrix(this.#builder);
    const model = (instance ? tsl.modelWorldMatrix.mul(instance) : (tsl.modelWorldMatrix as Loose)).toVar();
    const [axisX, axisY, axisZ, origin] = [0, 1, 2, 3].map((i) => model.element(i).xyz);
    const attributes = fieldsFrom<Node>(patch.attributes, (name, type) => tsl.attribute(name, typeName(type, 'glsl')));
    this.#run('vertex', {
      position:
        patch.reads('vertex', 'position') && (tsl.modelWorldMatrix as Loose).mul(vec4(tsl.positionLocal, 1)).xyz,
      localPosition: tsl.positionGeometry,
      localNormal: has('normal') && tsl.normalGeometry,
      uv: has('uv') && tsl.uv(),
      axisX,
      axisY,
      axisZ,
      origin,
      identity: patch.identifies && identity(this.#builder),
      attributeA: attributes.attributeA,
      attributeB: attributes.attributeB,
    });
    for (const { field, value, attribute } of patch.varyings)
      this.#varyings[field].assign(attribute ? attributes[field] : expression(value, 'vec4'));
    if (patch.writes('vertex', 'shadowOffset')) this.#shadowOffset.assign(expression('ogVertex.shadowOffset', 'vec3'));
    if (patch.writes('vertex', 'offset')) {
      const offset = vec4(expression('ogVertex.offset', 'vec3'), 0);
      tsl.positionLocal.addAssign((tsl.modelWorldMatrixInverse as Loose).mul(offset).xyz);
    }
  }

  /** The node to use in place of the material's `opacityNode`. */
  cutout(material: Loose): object {
    const name = material.alphaMap ? 'alphaMap' : 'map';
    if (!this.#patch.has('cutout') || !material[name]) return {};
    const matrix = (tsl as Loose).materialReference(`${name}.matrix`, 'mat3');
    this.#run('cutout', {
      uv: matrix.mul(vec3(tsl.uv(material[name].channel), 1)).xy,
      pixel: tsl.screenCoordinate,
      varyingA: this.#varyings.varyingA,
    });
    return {
      opacityNode: float(material.opacityNode ?? tsl.materialOpacity).mul(expression('ogCutout.gain', 'float')),
    };
  }

  /** The nodes to use in place of the material's `roughnessNode` and `metalnessNode`. */
  surface(material: Loose): object {
    const patch = this.#patch;
    const { context } = this.#builder;
    const physical = material.isMeshStandardNodeMaterial;
    const { normalViewGeometry, negateOnBackSide, diffuseColor, normalView } = tsl as Loose;
    const fromEye = (toWorld(tsl.positionView) as Loose).toVar();
    const fields = {
      position: fromEye.add(tsl.cameraPosition),
      ...pixelSteps('ogFromEye', languageOf(this.#builder)),
      view: toWorld(tsl.positionViewDirection),
      smoothNormal: toWorld(this.#builder.isFlatShading() ? normalViewGeometry : negateOnBackSide(normalViewGeometry)),
      normal: toWorld(normalView),
      pixel: tsl.screenCoordinate,
      ...this.#varyings,
      bakedOcclusion: (material.aoNode || material.aoMap) && float(material.aoNode ?? tsl.materialAO),
      albedo: diffuseColor.rgb,
      roughness: physical && float(material.roughnessNode ?? tsl.materialRoughness),
      metalness: physical && float(material.metalnessNode ?? tsl.materialMetalness),
    };
    this.#run('surface', fields, (run, snippet) => run.replaceAll('ogFromEye', snippet.use(fromEye)));
    diffuseColor.assign(vec4(expression('ogSurface.albedo', 'vec3'), diffuseColor.a.min(1)));
    if (patch.writes('surface', 'normal')) {
      normalView.assign((tsl as Loose).cameraViewMatrix.mul(vec4(expression('ogSurface.normal', 'vec3'), 0)).xyz);
    }
    if (patch.writes('vertex', 'shadowOffset')) {
      context.shadowPositionWorld = (context.shadowPositionWorld ?? tsl.positionWorld).add(this.#shadowOffset);
    }
    const [roughnessNode, metalnessNode] = ['roughness', 'metalness'].map((name) =>
      expression(`ogSurface.${name}`, 'float'),
    );
    return physical ? { roughnessNode, metalnessNode } : {};
  }

  /** Runs the sun's stage or a lamp's. Returns the light's colour, as the stock lobes should see it. */
  direct({ lightNode, lightDirection, lightColor, reflectedLight }: Loose): Node {
    const color = vec3(lightColor).toVar();
    const lobes = vec3(0).toVar();
    const toLight = (toWorld(lightDirection) as Loose).toVar();
    const { isDirectionalLight, isSunLight } = lightNode?.light ?? {};
    if (this.#patch.has('lamp')) {
      this.#run('lamp', { toLight });
      lobes.assign(expression('ogLamp.lobes', 'vec3'));
    }
    if (isDirectionalLight || isSunLight) {
      const fields = {
        shadow: `length(ogColor)/length(${SUN_IRRADIANCE})`,
        mapped: this.#builder.object.receiveShadow && '1.0',
      };
      this.#run('sun', fields, (run, snippet) => {
        const unshadowed = snippet.value(vec3(lightNode.baseColorNode ?? lightNode.colorNode));
        const isSun = `dot(${snippet.use(toLight)},${TO_SUN})>0.9999&&distance(${unshadowed},${SUN_IRRADIANCE})<0.01*length(${unshadowed})`;
        const lit = `ogColor=${SUN_IRRADIANCE}*(ogSunlight.shadow*ogSunlight.visibility);`;
        return `if(${isSun}){${run}${lit}${snippet.use(lobes)}=ogSunlight.lobes;}`.replaceAll(
          'ogColor',
          snippet.use(color),
        );
      });
    }
    reflectedLight.directDiffuse.addAssign(lobes.mul(color));
    return color;
  }

  /** After the lighting model has added its own ambient light. */
  ambient(model: Loose): void {
    const { irradiance, reflectedLight } = this.#builder.context;
    this.#run('ambient', { stock: irradiance.div(Math.PI) });
    const [diffuse, reflection, added] = ['diffuse', 'reflection', 'added'].map((name) =>
      expression(`ogAmbient.${name}`, 'vec3'),
    );
    const specular = expression('ogSurface.specular', 'float');
    reflectedLight.indirectDiffuse.mulAssign(diffuse);
    reflectedLight.directDiffuse.assign(reflectedLight.directDiffuse.max(0).add(added));
    reflectedLight.indirectSpecular.mulAssign(reflection.mul(specular));
    reflectedLight.directSpecular.mulAssign(specular);
    model.sheenSpecularIndirect?.mulAssign(diffuse);
    model.clearcoatSpecularIndirect?.mulAssign(reflection);
  }

  outgoing(): void {
    if (!this.#patch.has('outgoing')) return;
    const { outgoingLight } = this.#builder.context;
    this.#run('outgoing', { radiance: outgoingLight });
    outgoingLight.assign(expression('ogOutgoing.radiance', 'vec3'));
  }
}
