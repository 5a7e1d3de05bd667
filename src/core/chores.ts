/** Heavy work on plain data, done in a worker. Where the page can have none, it is done in slices instead. */
import { inSlices, type Work } from './slices.ts';
import { served } from './worker-url.ts';

/** Tells the served worker file that it is to do chores, and not to solve light. */
export const CHORE_WORKER_NAME = 'oldgrowth chores';
/** Chores come in bursts, and the next is quicker in a worker that has run the code before. */
const IDLE_MS = 1000;

type Chores = Record<string, (...inputs: never[]) => Work<unknown> | Promise<unknown>>;
type Outcome<Run> = Run extends Work<infer Result> ? Result : Awaited<Run>;

interface Request {
  chore: string;
  inputs: unknown[];
}

async function runHere(chores: Chores, { chore, inputs }: Request): Promise<unknown> {
  const run = chores[chore](...(inputs as never[]));
  return 'then' in run ? run : inSlices(run);
}

function buffersIn(value: unknown, found = new Set<ArrayBuffer>()): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(value)) found.add(value.buffer as ArrayBuffer);
  else if (value && typeof value === 'object') for (const member of Object.values(value)) buffersIn(member, found);
  return found;
}

/** The worker's side. A chore that fails is done again by the page, which so gets the error itself. */
export function serveChores(chores: Chores): void {
  onmessage = ({ data }: MessageEvent<Request>) =>
    runHere(chores, data)
      .then((result) => postMessage({ result }, { transfer: [...buffersIn(result)] }))
      .catch(() => postMessage({}));
}

/** One worker, which lives while it has chores to do, and takes them in turn. */
export class ChoreWorker<Table extends Chores> {
  readonly #chores: Table;
  readonly #Inlined: new () => Worker;
  #worker: Worker | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #idleTimer: ReturnType<typeof setTimeout> | undefined;
  /** Addresses from which no worker came. The inlined worker's is `undefined`. */
  readonly #failed = new Set<unknown>();

  /** `Inlined` must serve these same chores. */
  constructor(chores: Table, Inlined: new () => Worker) {
    this.#chores = chores;
    this.#Inlined = Inlined;
  }

  /** The inputs are copied when its turn comes, each view with its whole buffer. */
  run<Name extends keyof Table & string>(
    chore: Name,
    ...inputs: Parameters<Table[Name]>
  ): Promise<Outcome<ReturnType<Table[Name]>>> {
    const done = this.#queue.then(async () => {
      const { result } = await this.#ask({ chore, inputs });
      return result ?? runHere(this.#chores, { chore, inputs });
    });
    this.#queue = done.then(forget, forget);
    return done as never;
  }

  async #ask(request: Request): Promise<{ result?: unknown }> {
    const { workerUrl } = served;
    if (this.#failed.has(workerUrl)) return {};
    clearTimeout(this.#idleTimer);
    try {
      const worker = (this.#worker ??= workerUrl
        ? new Worker(workerUrl, { type: 'module', name: CHORE_WORKER_NAME })
        : new this.#Inlined());
      const reply = await new Promise<object>((resolve, reject) => {
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = worker.onmessageerror = (event: Event) => (event.preventDefault(), reject(event));
        worker.postMessage(request);
      });
      this.#idleTimer = setTimeout(this.#stop, IDLE_MS);
      return reply;
    } catch {
      this.#failed.add(workerUrl);
      this.#stop();
      return {};
    }
  }

  readonly #stop = (): void => {
    this.#worker?.terminate();
    this.#worker = undefined;
  };
}

function forget(): void {}
