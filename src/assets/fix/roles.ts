import type { Role } from '../../scene/roles/classify.ts';
import type { MaterialFacts } from '../model/facts.ts';

export interface RecordedRole {
  material: string;
  role: Role;
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && !!value && !Array.isArray(value);

/** Writes each settled role into `extras.oldgrowth.role`, where the library reads it and the user can correct it. */
export function recordRoles(materials: readonly MaterialFacts[]): RecordedRole[] {
  return materials.flatMap(({ material, name, role, isSettled }) => {
    const extras: unknown = material?.getExtras();
    const own = isRecord(extras) ? (extras.oldgrowth ?? {}) : undefined;
    // Extras may be any JSON, and whatever is there stays.
    if (!isSettled || !isRecord(own) || 'role' in own) return [];
    material!.setExtras({ ...(extras as object), oldgrowth: { ...own, role } });
    return { material: name, role };
  });
}
