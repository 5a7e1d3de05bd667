/** Hashes of what shapes a mesh on the GPU, so that one which holds still is not drawn into the sun's maps again. */

interface Input extends ArrayLike<unknown> {
  toArray?(into: number[]): unknown;
  isRenderTarget?: boolean;
  isRenderTargetTexture?: boolean;
  version?: number;
  uniqueId?: number;
}

const scratch: number[] = [];

/** Folds in a number, a vector, a matrix, a texture or a list of these. NaN, for good, if it can change unseen. */
export function hashInput(hash: number, value: unknown): number {
  if (Number.isNaN(hash)) return NaN;
  if (typeof value === 'number' || typeof value === 'boolean') return (Math.imul(hash, 31) + +value * 65_536) | 0;
  if (!value || typeof value !== 'object') return hash;
  const input = value as Input;
  if (input.isRenderTarget || input.isRenderTargetTexture) return NaN;
  if (input.toArray) {
    scratch.length = 0;
    input.toArray(scratch);
    return hashInput(hash, scratch);
  }
  if (input.length === undefined) return hashInput(hash, input.version ?? input.uniqueId);
  for (let i = 0; i < input.length; i++) hash = hashInput(hash, input[i]);
  return hash;
}
