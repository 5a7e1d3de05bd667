import { link, remember } from './link.ts';

export type Setting = number | boolean | string;

export interface Range {
  min: number;
  max: number;
  step?: number;
  value: number;
  format?(value: number): string;
}

export const SHARE: Range = { min: 0, max: 1, value: 0, format: (share) => `${Math.round(100 * share)}%` };

/** May return a promise: calls then run one after another, and values that come in between are skipped. */
type Listener<Value> = (value: Value) => unknown;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

interface Control<Value> {
  input: HTMLInputElement | HTMLSelectElement;
  standard: Value;
  read(): Value;
  write(text: string): void;
}

/** Each control keeps its value in the link under its key, and calls its listener once at the start. */
export class Panel {
  readonly #root: HTMLElement;
  readonly #onChanged: () => void;
  readonly #onError: (error: unknown) => void;
  readonly #setters = new Map<string, (value?: Setting) => void>();
  #work: Promise<unknown> = Promise.resolve();

  constructor(root: HTMLElement, onChanged: () => void, onError: (error: unknown) => void) {
    this.#root = root;
    this.#onChanged = onChanged;
    this.#onError = onError;
  }

  slider(key: string, label: string, range: Range, listener: Listener<number>): void {
    const { min, max, step = 0.01, value, format = String } = range;
    const input = element('input', { type: 'range', min: `${min}`, max: `${max}`, step: `${step}` });
    const output = element('output');
    this.#root.append(element('label', {}, label, output, input));
    this.bindRange(key, input, value, (current) => {
      output.value = format(current);
      return listener(current);
    });
  }

  /** For a slider that stands outside the panel. */
  bindRange(key: string, input: HTMLInputElement, standard: number, listener: Listener<number>): void {
    const write = (text: string) => (input.valueAsNumber = Number.isFinite(Number(text)) ? Number(text) : standard);
    this.#bind(key, { input, standard, read: () => input.valueAsNumber, write }, listener);
  }

  toggle(key: string, label: string, standard: boolean, listener: Listener<boolean>): void {
    const input = element('input', { type: 'checkbox' });
    this.#root.append(element('label', {}, label, input));
    const write = (text: string) => (input.checked = text === 'true');
    this.#bind(key, { input, standard, read: () => input.checked, write }, listener);
  }

  /** The first choice is the default. */
  select<Choice extends string>(
    key: string,
    label: string,
    choices: readonly Choice[],
    listener: Listener<Choice>,
  ): void {
    const input = element('select', {}, ...choices.map((choice) => new Option(choice)));
    this.#root.append(element('label', {}, label, input));
    const write = (text: string) => (input.selectedIndex = Math.max(0, choices.indexOf(text as Choice)));
    this.#bind(key, { input, standard: choices[0], read: () => choices[input.selectedIndex], write }, listener);
  }

  button(label: string, listener: () => unknown): void {
    this.#root.append(element('button', { onclick: () => this.#queue(listener) }, label));
  }

  /** A file chooser that also takes files dropped anywhere on the page. */
  files(label: string, accept: string, listener: Listener<File[]>): void {
    const take = (list?: FileList | null) => {
      const files = [...(list ?? [])];
      if (files.length) this.#queue(() => listener(files));
    };
    const input = element('input', { type: 'file', accept, multiple: true, onchange: () => take(input.files) });
    this.#root.append(element('label', {}, label, input));
    addEventListener('dragover', (event) => event.preventDefault());
    addEventListener('drop', (event) => {
      event.preventDefault();
      take(event.dataTransfer?.files);
    });
  }

  /** A line of text; set its `textContent` to change it. */
  note(text = ''): HTMLElement {
    return this.#root.appendChild(element('p', {}, text));
  }

  /** Sets these controls, and returns the others to their defaults. */
  apply(settings: Record<string, Setting>): void {
    for (const [key, set] of this.#setters) set(settings[key]);
  }

  /** Resolves when every listener has finished. */
  async idle(): Promise<void> {
    for (let work; work !== this.#work;) await (work = this.#work);
  }

  #queue(job: () => unknown): void {
    this.#work = this.#work.then(job).then(this.#onChanged, this.#onError);
  }

  #bind<Value extends Setting>(
    key: string,
    { input, standard, read, write }: Control<Value>,
    listener: Listener<Value>,
  ) {
    let told: Value | undefined;
    const changed = () => {
      remember(key, read() === standard ? null : String(read()));
      this.#queue(() => read() !== told && listener((told = read())));
    };
    const set = (value: Setting = standard) => {
      write(String(value));
      changed();
    };
    input.name = key;
    input.addEventListener('input', changed);
    this.#setters.set(key, set);
    set(link.get(key) ?? standard);
  }
}
