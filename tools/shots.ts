import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { InvalidArgumentError, Option, program } from 'commander';
import { TARGETS, type Target } from '../demo/stage/types.ts';
import { openPage } from './browser/session.ts';
import { runCommand } from './command.ts';
import { ROOT } from './project.ts';
import { shootShade } from './shots/shade.ts';

interface Options {
  engine?: Target;
  size?: { width: number; height: number };
  set?: string[];
  models?: string;
  out: string;
}

const PAGES = readdirSync(join(ROOT, 'demo/pages')).flatMap((file) => /^(.+)\.page\.ts$/.exec(file)?.[1] ?? []);

function parseSize(text: string): Options['size'] {
  const [, width, height] = /^([1-9]\d*)x([1-9]\d*)$/i.exec(text) ?? [];
  if (!width) throw new InvalidArgumentError('Give a size such as 960x540.');
  return { width: Number(width), height: Number(height) };
}

/** `wanted` holds view names; an undefined entry asks for all. */
async function shootPage(name: string, wanted: (string | undefined)[], options: Options): Promise<void> {
  const { engine = TARGETS[0], size = { width: 960, height: 540 }, set = [], out } = options;
  const settings = Object.fromEntries(new URLSearchParams(set.join('&')));
  const { page, faults } = await openPage(
    `/demo/?${new URLSearchParams({ ...settings, page: name, engine, shot: '' })}`,
    size,
  );
  const check = () => {
    if (faults.length) throw new Error(`${name}: ${faults.join('\n')}`);
  };
  check();
  const views = await page.evaluate(async () => Object.keys((await viewer).page.views));
  const unknown = wanted.find((view) => view && !views.includes(view));
  if (unknown) throw new Error(`${name} has no view "${unknown}". Choose from ${views.join(', ')}.`);
  for (const view of views.filter((it) => wanted.includes(undefined) || wanted.includes(it))) {
    await page.evaluate(async (still) => (await viewer).showStill(still.view, still.settings), { view, settings });
    const path = join(out, `${name}-${view.replaceAll(/\W+/g, '-')}.${engine}.png`);
    await page.screenshot({ path });
    console.log(path);
    check();
  }
  await page.close();
}

program
  .name('npm run shots --')
  .description("Saves the demo's standard views as PNG.")
  .argument('[names...]', `PAGE or PAGE/VIEW (default: all of ${PAGES.join(', ')}), or shade or shade/SCENE`)
  .addOption(
    new Option('--engine <engine>', `the target (default: ${TARGETS[0]}; for shade, three-webgl too)`).choices(TARGETS),
  )
  .option('--size <size>', 'pixels (default: 960x540; for shade, 400x225)', parseSize)
  .option('--models <folder>', 'for shade: where the downloaded trees are')
  .option('--set <key=value...>', 'control values, named as in the link')
  .option('--out <folder>', 'where to write', 'shots')
  .action(async (names: string[], options: Options) => {
    const wanted = (names.length ? names : PAGES).map((name) => name.split('/'));
    for (const page of new Set(wanted.map(([name]) => name))) {
      const views = wanted.filter(([name]) => name === page).map(([, view]) => view);
      if (page === 'shade') {
        const engines: Target[] = options.engine ? [options.engine] : ['babylon-webgl2', 'three-webgl'];
        await shootShade(views, { size: { width: 400, height: 225 }, ...options, engines });
      } else if (PAGES.includes(page)) await shootPage(page, views, options);
      else throw new Error(`There is no page "${page}". Choose from ${PAGES.join(', ')}, shade.`);
    }
  });

await runCommand(program);
