export type Language = 'glsl' | 'wgsl';

export type PlainType = 'number' | 'boolean' | 'Vec2' | 'Vec3' | 'Vec4';
export type TextureType = 'Texture2D' | 'Texture3D' | 'TextureDepth';
export type Member = readonly [name: string, type: PlainType | TextureType | ShaderCode];

/** One shading function or struct as the shader build writes it into src/generated. */
export interface ShaderCode {
  /** Its name in the shader text. */
  readonly name: string;
  readonly glsl: string;
  readonly wgsl: string;
  /** What must be declared before it. */
  readonly uses: readonly ShaderCode[];
  /** A function's parameters, or a struct's fields. In WGSL each texture is followed by its sampler. */
  readonly members: readonly Member[];
  /** Absent on a struct. */
  readonly returns?: PlainType | ShaderCode;
  /** The fields of the stages' structs that a step reads, itself or through what it calls, as `Vertex.identity`. */
  readonly reads?: readonly string[];
  /** The same for those that it sets. */
  readonly writes?: readonly string[];
  /** The step takes a derivative, or lets a texture choose its mip, and so needs the neighbouring pixels. */
  readonly differentiates?: boolean;
}

/** The text of `roots` and all that they use, each declared once and in order. */
export function shaderText(roots: Iterable<ShaderCode>, language: Language): string {
  const ordered = new Set<ShaderCode>();
  const visit = (code: ShaderCode): void => {
    if (ordered.has(code)) return;
    code.uses.forEach(visit);
    ordered.add(code);
  };
  for (const root of roots) visit(root);
  return [...ordered].map((code) => `${code[language]}\n`).join('');
}

/** How a type is spelled in shader text. */
export function typeName(type: PlainType | ShaderCode, language: Language): string {
  if (typeof type !== 'string') return type.name;
  if (type === 'boolean') return 'bool';
  if (type === 'number') return language === 'glsl' ? 'float' : 'f32';
  return type.toLowerCase() + (language === 'glsl' ? '' : 'f');
}

/** A struct's text follows from its fields, so it is not shipped. */
export function struct(name: string, members: readonly (readonly [string, PlainType | ShaderCode])[]): ShaderCode {
  const glsl = members.map(([field, type]) => `${typeName(type, 'glsl')} ${field};`).join('');
  const wgsl = members.map(([field, type]) => `${field}:${typeName(type, 'wgsl')},`).join('');
  const uses = members.flatMap(([, type]) => (typeof type === 'string' ? [] : type));
  return { name, glsl: `struct ${name}{${glsl}};`, wgsl: `struct ${name}{${wgsl}}`, uses, members };
}

/** `og_Surface` is kept in `ogSurface`. */
export const variableOf = ({ name }: ShaderCode): string => name.replace('og_', 'og');

export const isTextureType = (type: Member[1]): type is TextureType =>
  typeof type === 'string' && type.startsWith('Texture');

/** How a texture's type is spelled: in GLSL, in WGSL, and its sampler in WGSL. */
export const TEXTURE_NAMES: Record<TextureType, readonly [glsl: string, wgsl: string, sampler: string]> = {
  Texture2D: ['sampler2D', 'texture_2d<f32>', 'sampler'],
  Texture3D: ['sampler3D', 'texture_3d<f32>', 'sampler'],
  TextureDepth: ['sampler2DShadow', 'texture_depth_2d', 'sampler_comparison'],
};
