/** What hangs and falls in the air. Both are plain blended meshes, lit from the forest's field on the CPU. */
import type { LightField } from 'oldgrowth';
import { seeded, smoothstep } from '../../forest/random.ts';
import type { Stage, Vec3, Veil } from '../../stage/index.ts';
import { cross, dot, normalise, subtract } from '../../stage/maths.ts';
import { groundHeight } from './land.ts';

/** Shafts stand on a lattice that is fixed to the world, this many along each side of a square about the eye. */
const [SIDE, SPACING_METRES] = [20, 3.2];
const REACH_METRES = (SIDE * SPACING_METRES) / 2 - SPACING_METRES;
/** Points along a shaft, and the metres between them. Each has a vertex at either edge and one in the middle. */
const [ROWS, STEP_METRES] = [7, 5];
/** Shafts whose light is read again in each frame. */
const READS_A_FRAME = 4;
const SHAFT_ALPHA = 0.1;

interface Shaft {
  column: number;
  row: number;
  foot: Vec3;
  halfWidth: number;
  /** For each row. */
  light: Float32Array;
}

/** Sunlit mist: ribbons along the sun's rays, as bright as the field says that the sun is there. */
export class Shafts {
  readonly #veil: Veil;
  readonly #shafts: Shaft[] = [];
  #turn = 0;

  constructor(stage: Stage) {
    const quads = Array.from({ length: SIDE * SIDE * ROWS * 3 }, (_, i) => i).filter(
      (i) => i % 3 < 2 && Math.floor(i / 3) % ROWS < ROWS - 1,
    );
    const indices = quads.flatMap((i) => [i, i + 1, i + 3, i + 1, i + 4, i + 3]);
    this.#veil = stage.addVeil('mist', SIDE * SIDE * ROWS * 3, indices);
  }

  /** `sunlight` is the sun's colour times the mist's thickness. With `whole`, every shaft is read afresh. */
  update(field: LightField | undefined, eye: Vec3, toSun: Vec3, sunlight: Vec3, whole: boolean): void {
    const strength = Math.max(...sunlight);
    if (!field || strength <= 0 || toSun[1] <= 0) return this.#veil.show(false);
    const colour = sunlight.map((value) => (1.5 * value) / strength);
    this.#turn = (this.#turn + READS_A_FRAME) % (SIDE * SIDE);
    for (let slot = 0; slot < SIDE * SIDE; slot++) {
      const nearest = (own: number, metres: number) => own + SIDE * Math.round((metres / SPACING_METRES - own) / SIDE);
      const [column, row] = [nearest(slot % SIDE, eye[0]), nearest(Math.floor(slot / SIDE), eye[2])];
      const old = this.#shafts[slot];
      const due = whole || (slot >= this.#turn && slot < this.#turn + READS_A_FRAME);
      if (due || old?.column !== column || old.row !== row) this.#shafts[slot] = readShaft(field, column, row, toSun);
      this.#write(slot, eye, toSun, colour, strength);
    }
    this.#veil.show(true);
  }

  #write(slot: number, eye: Vec3, toSun: Vec3, colour: number[], strength: number): void {
    const { positions, colours } = this.#veil;
    const { foot, halfWidth, light } = this.#shafts[slot];
    const away = subtract(foot, eye);
    const across = normalise(cross(away, toSun));
    const rim = smoothstep(REACH_METRES, 0.75 * REACH_METRES, Math.max(Math.abs(away[0]), Math.abs(away[2])));
    // A dark shaft has no width, and so costs no pixels.
    const width = rim && light[1] + light[3] ? halfWidth : 0;
    for (let row = 0; row < ROWS; row++) {
      const out = row * STEP_METRES;
      const distance = Math.sqrt(dot(away, away) + 2 * out * dot(away, toSun) + out * out);
      // Droplets scatter forwards.
      const phase = 0.35 + 0.65 * smoothstep(-0.3, 0.9, (dot(away, toSun) + out) / distance);
      const alpha = SHAFT_ALPHA * strength * light[row] * phase * rim * smoothstep(4, 12, distance);
      for (let side = -1; side <= 1; side++) {
        const vertex = 3 * (slot * ROWS + row) + side + 1;
        for (let axis = 0; axis < 3; axis++) {
          positions[3 * vertex + axis] = foot[axis] + out * toSun[axis] + side * width * across[axis];
          colours[4 * vertex + axis] = colour[axis];
        }
        colours[4 * vertex + 3] = side ? 0 : alpha;
      }
    }
  }
}

function readShaft(field: LightField, column: number, row: number, toSun: Vec3): Shaft {
  const random = seeded(column + row / 1024);
  const [x, z] = [column, row].map((cell) => (cell + random(-0.5, 0.5)) * SPACING_METRES);
  const foot: Vec3 = [x, groundHeight(x, z), z];
  const thickness = random() ** 5 * 5;
  const light = Float32Array.from({ length: ROWS }, (_, i) => {
    const point = foot.map((value, axis) => value + (i * STEP_METRES + 1) * toSun[axis]) as unknown as Vec3;
    // Mist thins upwards, and a shaft that ended on the ground at full strength would draw a line there.
    const profile = i && 1 - i / (ROWS - 1);
    return profile && profile * thickness * smoothstep(0.15, 0.55, field.sample(point).sun);
  });
  return { column, row, foot, halfWidth: random(0.3, 0.9), light };
}

const [DROPS, RAIN_BOX_METRES] = [6000, 10];
/** Metres a second, and the length of a drop's streak in a sixtieth of one. */
const [FALL_SPEED, STREAK_METRES] = [7, 0.14];
const SLANT = 0.08;

/** Streaks in a box that repeats without end. */
export class Rain {
  readonly #veil: Veil;
  readonly #starts: Float32Array;
  #fallen = 0;

  constructor(stage: Stage) {
    const random = seeded(9);
    this.#starts = Float32Array.from({ length: 3 * DROPS }, () => random(0, RAIN_BOX_METRES));
    this.#veil = stage.addVeil('rain', 3 * DROPS, [...this.#starts.keys()]);
    this.#veil.colours.fill(0.8);
  }

  update(seconds: number, eye: Vec3, amount: number): void {
    if (!amount) return this.#veil.show(false);
    const { positions, colours } = this.#veil;
    this.#fallen += FALL_SPEED * seconds;
    const around = (metres: number) => metres - RAIN_BOX_METRES * Math.round(metres / RAIN_BOX_METRES);
    for (let drop = 0; drop < DROPS; drop++) {
      const x = around(this.#starts[3 * drop] + SLANT * this.#fallen - eye[0]);
      const y = around(this.#starts[3 * drop + 1] - this.#fallen - eye[1]);
      const z = around(this.#starts[3 * drop + 2] - eye[2]);
      const distance = Math.sqrt(x * x + z * z);
      // About a pixel wide at any distance, and fainter to make up for it.
      const width = drop < amount * DROPS ? 0.001 + 0.0015 / distance : 0;
      for (let corner = 0; corner < 3; corner++) {
        const [vertex, side, tail] = [3 * drop + corner, (corner - 1) * width, (corner % 2) * STREAK_METRES];
        positions[3 * vertex] = eye[0] + x + side * z - SLANT * tail;
        positions[3 * vertex + 1] = eye[1] + y + tail;
        positions[3 * vertex + 2] = eye[2] + z - side * x;
        colours[4 * vertex + 3] = 0.24 / (1 + 0.3 * distance);
      }
    }
    this.#veil.show(true);
  }
}
