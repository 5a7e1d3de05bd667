import { createStage, parseTarget, TARGETS } from '../stage/index.ts';
import { link } from './link.ts';
import type { Page } from './page.ts';
import { element } from './panel.ts';
import { clearProgress, showError } from './status.ts';
import { Viewer } from './viewer.ts';

declare global {
  /** The built page, for `npm run shots` and the tests. */
  var viewer: Promise<Viewer>;
}

const HOME = 'rain-forest';
const FILES = import.meta.glob<Page>('../pages/*.page.ts', { import: 'default' });
const NAMES = Object.keys(FILES).map((file) => /([^/]+)\.page\.ts$/.exec(file)![1]);

const name = link.get('page') ?? HOME;
const engine = link.get('engine') ?? TARGETS[0];
const titleOf = (page: string) => page[0].toUpperCase() + page.slice(1).replaceAll('-', ' ');

function showNavigation(): void {
  for (const page of NAMES.toSorted((a, b) => Number(b === HOME) - Number(a === HOME))) {
    const href = `?${new URLSearchParams({ page, engine })}`;
    document
      .querySelector('nav')!
      .append(element('a', { href, ariaCurrent: page === name ? 'page' : null }, titleOf(page)));
  }
  const engines = element(
    'select',
    { name: 'engine' },
    ...TARGETS.map((it) => new Option(it, it, false, it === engine)),
  );
  engines.addEventListener('change', () => {
    link.set('engine', engines.value);
    location.search = `${link}`;
  });
  const panel = document.querySelector('details')!;
  panel.open = matchMedia('(min-width: 700px)').matches;
  panel.append(element('label', {}, 'Engine', engines));
}

async function open(): Promise<Viewer> {
  showNavigation();
  if (!NAMES.includes(name)) throw new Error(`There is no page "${name}". Choose from ${NAMES.join(', ')}.`);
  document.title = `${titleOf(name)} · oldgrowth`;
  document.body.classList.toggle('shot', link.has('shot'));
  const canvas = document.querySelector<HTMLCanvasElement>('#view')!;
  const page = await FILES[`../pages/${name}.page.ts`]();
  const stage = await createStage(parseTarget(engine), { canvas, antialias: true, ...page.stage });
  const viewer = new Viewer(page, stage);
  await viewer.build();
  if (!link.has('shot')) await viewer.start();
  clearProgress();
  return viewer;
}

globalThis.viewer = open();
viewer.catch(showError);
