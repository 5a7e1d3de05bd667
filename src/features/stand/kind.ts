/** One kind of plant, with the meshes that draw it. */
import { attachEffect } from '../../patch/attach.ts';
import { remember } from '../../core/remember.ts';
import type { OwnMesh } from '../../scene/facts.ts';
import type { Levels } from './baked.ts';
import { Batch } from './batch.ts';
import { CASTER_GROUPS, type Casting } from './casters.ts';
import { impostorEffects, impostorStrip } from './effects.ts';
import type { MeshRequest, StandEngine } from './engine.ts';
import type { ModelPart } from './models.ts';
import type { PreparedKind } from './prepare.ts';
import { blend, deriveShape, extentOf, type Recipe, type Shape } from './shape.ts';
import { IMPOSTOR_LEVEL, type Drawn } from './view.ts';

/** A level that keeps more than this share of the last one's triangles is not worth its draw calls. */
const WORTH_A_LEVEL = 0.8;

type Level = { part: ModelPart; shape: Shape }[];

const trianglesOf = (level: Level): number => level.reduce((sum, { shape }) => sum + shape.indices.length / 3, 0);

const derive = ({ shape, geometry }: ModelPart, recipe: Recipe): Shape => ({
  ...deriveShape(shape, recipe),
  simplified: { geometry, carry: (values, size) => blend(recipe, values, size) },
});

export class Kind implements Drawn, Casting {
  readonly parts: readonly ModelPart[];
  readonly views: Batch[] = [];
  readonly casters: Batch[];
  /** The parts of every level, with the meshes that cast their shadows in the wind. */
  readonly swaying: Map<ModelPart, object[]> = new Map();
  /** For each part, the mesh that speaks for it when the scene is surveyed. */
  readonly speakers: { part: ModelPart; mesh: object; contribution: OwnMesh }[] = [];
  /** Metres, at full detail and now. */
  readonly fullRange: number;
  range: number;
  readonly widths: Float32Array;
  readonly #engine: StandEngine;
  readonly #undo: (() => void)[] = [];

  constructor(engine: StandEngine, { parts, own, levels: made, widths, range }: PreparedKind) {
    this.#engine = engine;
    this.parts = parts;
    this.fullRange = this.range = range;
    this.widths = widths;
    const levels: Level[] = [];
    for (let i = 0; i < made.recipes.length; i++) {
      const given = i ? own[Math.min(i, own.length) - 1] : undefined;
      const level =
        given?.map((part) => ({ part, shape: part.shape })) ??
        parts.map((part, k) => ({ part, shape: derive(part, made.recipes[i][k]) }));
      const lighter = !i || (given ? i <= own.length : trianglesOf(level) < WORTH_A_LEVEL * trianglesOf(levels[i - 1]));
      levels.push(lighter && trianglesOf(level) ? level : (levels[i - 1] ?? level));
      for (const { part } of level) this.swaying.set(part, []);
    }

    const views = new Map<Level, Batch>();
    levels.slice(0, IMPOSTOR_LEVEL + 1).forEach((level, i) => {
      if (i === IMPOSTOR_LEVEL && made.impostor) this.views.push(this.#addImpostor(made));
      else this.views.push(remember(views, level, () => this.#addBatch(level, 'view', i, false)));
    });
    const casters = [new Map<Level, Batch>(), new Map<Level, Batch>()];
    this.casters = CASTER_GROUPS.map(({ level, sways }) =>
      remember(casters[+sways], levels[level], () => this.#addBatch(levels[level], 'shadow', level, sways)),
    );
    // A survey asks of a crown whether it casts, so a caster speaks where there is one with the same material.
    const meshes = [...this.casters, ...this.views].flatMap((batch) => batch.meshes.map(({ mesh }) => mesh));
    for (const part of this.swaying.keys()) {
      const mesh = meshes.find((candidate) => this.#parts.get(candidate) === part);
      if (mesh) this.speakers.push({ part, mesh, contribution: engine.host.context.facts.meshes.get(mesh)! });
    }
  }

  readonly #parts = new Map<object, ModelPart>();

  dispose(): void {
    for (const undo of this.#undo.splice(0)) undo();
  }

  #addMesh(request: MeshRequest, contribution: OwnMesh): Batch['meshes'][number] {
    const drawn = this.#engine.addMesh(request);
    this.#engine.host.context.facts.meshes.set(drawn.mesh, contribution);
    this.#undo.push(() => drawn.dispose());
    return drawn;
  }

  #addBatch(level: Level, pass: MeshRequest['pass'], index: number, sways: boolean): Batch {
    const meshes = level
      .filter(({ shape }) => shape.indices.length)
      .map(({ part, shape }) => {
        // Solids first, which hide most and cost least; then nearest level first.
        const order = (part.look.alphaMode === 'opaque' ? 0 : 0.5) + 0.09 * index;
        const request = { name: part.name, shape, material: part.material, like: part.mesh, pass, order };
        const drawn = this.#addMesh(request, {
          version: 0,
          placements: [],
          casts: () => pass === 'shadow' && batch.count > 0,
          castVersion: () => batch.version,
          still: !sways,
        });
        this.#parts.set(drawn.mesh, part);
        if (sways) this.swaying.get(part)!.push(drawn.mesh);
        return drawn;
      });
    const batch = new Batch(meshes, trianglesOf(level));
    return batch;
  }

  #addImpostor({ impostor, mirror }: Levels): Batch {
    const { host } = this.#engine;
    const foliage = this.parts.find(({ leafy }) => leafy) ?? this.parts[0];
    const name = 'oldgrowth impostor';
    const { material, dispose } = this.#engine.impostorMaterial(name, foliage.material);
    host.context.facts.materials.set(material, { role: 'leaf', reason: 'plantForest made it', thin: true });
    const { top, bottom } = extentOf(this.parts);
    const detach = attachEffect(
      host.patcher,
      material,
      ...impostorEffects(impostor!, foliage, host.context.lens.eye, (top + bottom) / 2, mirror),
    );
    const shape = impostorStrip();
    const request = { name, shape, material, like: foliage.mesh, pass: 'view', order: 0.95 } as const;
    const drawn = this.#addMesh(request, { version: 0, placements: [] });
    this.#undo.push(detach, dispose);
    return new Batch([drawn], shape.indices.length / 3);
  }
}
