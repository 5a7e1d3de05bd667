import type { Role } from '../../scene/roles/classify.ts';
import type { MaterialFacts } from '../model/facts.ts';

export interface RecordedRole {
  material: string;
  role: Role;
}

/** What a forest is made of. Other materials are left exactly as they are. */
const RECORDED: readonly string[] = ['leaf', 'bark', 'plant', 'wood', 'ground', 'rock'];

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && !!value && !Array.isArray(value);

/** Writes each role into `extras.oldgrowth.role`, where the library reads it and the user can correct it. */
export function recordRoles(materials: readonly MaterialFacts[]): RecordedRole[] {
  return materials.flatMap(({ material, name, role }) => {
    const extras: unknown = material?.getExtras();
    const own = isRecord(extras) ? (extras.oldgrowth ?? {}) : undefined;
    // Extras may be any JSON, and whatever is there stays.
    if (!RECORDED.includes(role) || !isRecord(own) || 'role' in own) return [];
    material!.setExtras({ ...(extras as object), oldgrowth: { ...own, role } });
    return { material: name, role };
  });
}
