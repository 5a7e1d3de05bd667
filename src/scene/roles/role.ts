const ROLES = ['leaf', 'bark', 'wood', 'plant', 'ground', 'rock', 'metal', 'water', 'glass', 'sky', 'other'] as const;

/** `plant` is one material for both trunk and foliage. `rock` is natural stone, and not masonry. */
export type Role = (typeof ROLES)[number];

export const isRole = (value: unknown): value is Role => ROLES.includes(value as Role);

export const isPlant = (role: Role): boolean => role === 'leaf' || role === 'bark' || role === 'plant';

/** Neither a plant, nor timber, soil or stone. */
export const isMade = (role: Role | undefined): boolean =>
  role === 'other' || role === 'metal' || role === 'glass' || role === 'water' || role === 'sky';

/** A role, and the evidence for it in a few words. */
export type Verdict = readonly [role: Role, reason: string];
