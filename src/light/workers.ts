/** The page's end of a live field's two workers. */
import type { Geometry, Look } from '../core/part.ts';
import { copyArrays } from './copy.ts';
import type { GridJob, LightJob, Reply, Request, SentScene } from './messages.ts';
import type { FieldScene } from './scene.ts';
// oxlint-disable-next-line import/default -- the bundler supplies it
import InlineWorker from './worker.ts?worker&inline';

export class Workers {
  /** The one for grids, and the one for light. */
  readonly #both: Worker[] = [];
  #sent = new Map<Geometry | Look, number>();
  #nextId = 0;

  /** `onDeath` is called if either cannot start or go on. */
  constructor(workerUrl: string | URL | undefined, onReply: (reply: Reply) => void, onDeath: (error: Error) => void) {
    const die = (cause?: string): void => {
      const advice = workerUrl
        ? `Check that ${workerUrl} is served.`
        : "If a content security policy forbids it, serve the package's worker file and pass its address as the option workerUrl.";
      onDeath(new Error(`oldgrowth: the light field's worker stopped (${cause ?? 'it did not load'}). ${advice}`));
    };
    const { port1, port2 } = new MessageChannel();
    try {
      for (const link of [port1, port2]) {
        const worker: Worker = workerUrl ? new Worker(workerUrl, { type: 'module' }) : new InlineWorker();
        this.#both.push(worker);
        worker.onmessage = ({ data }) => onReply(data);
        worker.onerror = (event) => (event.preventDefault(), die(event.message));
        worker.postMessage({ link } satisfies Request, [link]);
      }
    } catch (error) {
      this.dispose();
      die((error as Error).message);
    }
  }

  /** Sends what the workers lack, in short tasks. */
  async send({ occluders = [], ...rest }: FieldScene): Promise<SentScene> {
    const [before, now] = [this.#sent, new Map<Geometry | Look, number>()];
    const idOf = async (value: Geometry | Look): Promise<number> => {
      let id = now.get(value) ?? before.get(value);
      if (id === undefined && this.#both.length) {
        const [copy, buffers] = await copyArrays(value);
        this.#both[0]?.postMessage({ id: (id = this.#nextId++), value: copy } satisfies Request, buffers);
      }
      now.set(value, id!);
      return id!;
    };
    const parts = [];
    for (const { name, medium, transforms, geometry, look } of occluders) {
      const [part] = await copyArrays({ name, medium, transforms });
      parts.push({ ...part, geometry: await idOf(geometry), look: await idOf(look) });
    }
    if (this.#both.length) this.#sent = now;
    return { ...rest, occluders: parts };
  }

  start(...jobs: [GridJob, LightJob]): void {
    this.#both.forEach((worker, i) => worker.postMessage(jobs[i]));
  }

  dispose(): void {
    for (const worker of this.#both.splice(0)) worker.terminate();
    this.#sent.clear();
  }
}
