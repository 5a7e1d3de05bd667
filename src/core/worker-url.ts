export interface WorkerOptions {
  /** Where the package's worker file is served, for a content security policy that forbids inlined workers. */
  workerUrl?: string | URL;
}

/** A policy holds for the whole page, so the address that one call was given serves the chores of all. */
export const served: WorkerOptions = {};

export function noteWorkerUrl({ workerUrl }: WorkerOptions): void {
  served.workerUrl = workerUrl ?? served.workerUrl;
}
