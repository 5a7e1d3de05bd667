/** The one checker of options. A call lists a rule for each, and an error names the call, the option and the value. */
export type Rule = readonly [wanted: string, holds: (value: never) => boolean];

export const isWithin = (value: unknown, low: number, high: number): boolean =>
  typeof value === 'number' && value >= low && value <= high;
export const isObject = (value: unknown): boolean => !!value && typeof value === 'object';

export const between = (low: number, high: number, unit = ''): Rule => [
  `a number from ${low} to ${high}${unit && ` ${unit}`}`,
  (value) => isWithin(value, low, high),
];
export const wholeBetween = (low: number, high: number): Rule => [
  `a whole number from ${low} to ${high}`,
  (value) => Number.isInteger(value) && isWithin(value, low, high),
];
export const oneOf = (names: readonly unknown[]): Rule => [
  `one of ${names.join(', ')}`,
  (value) => names.includes(value),
];
export const listOf = (count: number, [wanted, holds]: Rule): Rule => [
  `a list of ${count}, each ${wanted}`,
  (value: never[]) => Array.isArray(value) && value.length === count && value.every(holds),
];

export const SHARE: Rule = /* @__PURE__ */ between(0, 1);
export const FINITE: Rule = ['a number', Number.isFinite];
export const POSITIVE: Rule = ['a number above 0', (value) => Number.isFinite(value) && value > 0];
export const BOOLEAN: Rule = ['true or false', (value) => typeof value === 'boolean'];

function shown(value: unknown): string {
  if (value === undefined) return 'missing';
  if (typeof value === 'string') return `"${value}"`;
  if (!Array.isArray(value)) return isObject(value) ? 'an object of another kind' : String(value);
  return value.length > 4 ? `a list of ${value.length}` : `[${value.map(shown).join(', ')}]`;
}

export function refuse(call: string, name: string, value: unknown, wanted: string): never {
  throw new RangeError(`${call}: ${name} is ${shown(value)}, but must be ${wanted}.`);
}

export function checkValue(call: string, name: string, value: unknown, [wanted, holds]: Rule): void {
  if (!holds(value as never)) refuse(call, name, value, wanted);
}

/** The options that were given a value. `path` goes before each name in an error, for options inside options. */
export function checked<Options extends object>(
  call: string,
  options: Options,
  rules: { readonly [Name in keyof Options]?: Rule },
  path = '',
): Options {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  for (const [name, value] of given)
    if (Object.hasOwn(rules, name)) checkValue(call, path + name, value, rules[name as keyof Options]!);
  return Object.fromEntries(given) as Options;
}

/** "Douglas Fir", "douglas_fir" and "douglasFir" are all `douglas-fir`. */
export function chosenName<Name extends string>(
  call: string,
  option: string,
  value: unknown,
  names: readonly Name[],
): Name {
  const letters = (text: unknown): string => `${text}`.toLowerCase().replace(/[\s_-]/g, '');
  return names.find((name) => letters(name) === letters(value)) ?? refuse(call, option, value, oneOf(names)[0]);
}
