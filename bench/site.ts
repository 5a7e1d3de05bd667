import { parseTarget, TARGETS } from '../demo/stage/index.ts';
import { NAMES, runBenchmark } from './in-page.ts';

const query = new URLSearchParams(location.search);
const listed = (key: string) => query.get(key)?.split(',');
const post = (path: string, body = '') => fetch(path, { method: 'POST', body });

async function report(file: string, text: string): Promise<void> {
  document.querySelector('pre')!.append(`${file}\n${text}\n\n`);
  await post(`/report/${file}`, text);
}

for (const name of listed('bench') ?? NAMES) {
  const results = [];
  const engines = listed('engine');
  const stem = [name, ...(engines ?? [])].join('.');
  for (const engine of engines ?? TARGETS) {
    try {
      results.push(...(await runBenchmark(name, parseTarget(engine))));
    } catch (error) {
      await report(`${name}.${engine}.error.txt`, (error as Error).stack ?? String(error));
    }
  }
  await report(`${stem}.json`, JSON.stringify(results, null, 2));
}
await post('/done');
