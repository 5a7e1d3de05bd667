import type { Language, PlainType, ShaderCode } from './code.ts';

type Holder = Record<string | number, unknown>;
/** Reads one input afresh. */
type Read = () => unknown;

const AXES = ['x', 'y', 'z', 'w'] as const;

export const UNIFORMS = 'ogUniforms';

export function floatCount(type: PlainType | ShaderCode): number {
  if (typeof type !== 'string') return type.members.reduce((sum, [, of]) => sum + floatCount(of as PlainType), 0);
  return Number(type[3]) || 1;
}

/** Packs a patch's inputs into one array of vec4, so that a draw sets a single uniform. */
export class UniformLayout {
  /** Floats used in each vec4. */
  readonly #used: number[] = [];
  readonly #writers: ((target: Float32Array) => void)[] = [];

  get vectorCount(): number {
    return this.#used.length;
  }

  /** Finds room for a value, and returns the expression that reads it in either language. */
  add(type: PlainType | ShaderCode, read: Read, name: string, flatOffset = 0): string {
    const value = read();
    if (value === undefined) throw new Error(`oldgrowth: the shader input "${name}" has no value.`);
    if (typeof type !== 'string') {
      let offset = flatOffset;
      const fields = type.members.map(([field, of]) => {
        const fieldType = of as PlainType | ShaderCode;
        if (!(value instanceof Float32Array)) return this.add(fieldType, () => (read() as Holder)[field], field);
        offset += floatCount(fieldType);
        return this.add(fieldType, read, field, offset - floatCount(fieldType));
      });
      return `${type.name}(${fields.join(',')})`;
    }

    const size = floatCount(type);
    let slot = this.#used.findIndex((used) => used + size <= 4);
    if (slot < 0) slot = this.#used.push(0) - 1;
    const first = this.#used[slot];
    this.#used[slot] += size;
    const start = slot * 4 + first;
    this.#writers.push((target) => {
      const source = read() as Holder;
      if (typeof source !== 'object') target[start] = source;
      else if ('x' in source) for (let i = 0; i < size; i++) target[start + i] = source[AXES[i]] as number;
      else for (let i = 0; i < size; i++) target[start + i] = source[flatOffset + i] as number;
    });
    const text = `${UNIFORMS}[${slot}].${AXES.slice(first, first + size).join('')}`;
    return type === 'boolean' ? `(${text}>0.5)` : text;
  }

  write(target: Float32Array): void {
    for (let i = 0; i < this.#writers.length; i++) this.#writers[i](target);
  }
}

/** A module-scope variable. */
export function declareVariable(name: string, type: string, language: Language): string {
  return language === 'glsl' ? `${type} ${name};\n` : `var<private> ${name}:${type};\n`;
}
