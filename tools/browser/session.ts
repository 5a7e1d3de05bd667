import type { Browser, Page } from 'playwright-core';
import type { SourceServer } from '../serve/server.ts';
import { launchChromium } from './chromium.ts';

/** Chromium reports invalid WebGL and WebGPU calls, and engines some shader faults, as mere warnings. */
const GPU_FAULT =
  /GL_INVALID|INVALID_(ENUM|VALUE|OPERATION|FRAMEBUFFER)|uncaptured error|\[Invalid |Error while parsing|- While /;

/** Both engines draw this warning whenever they free something that was made before a context was lost. */
const STALE_HANDLE = /: delete\w*: object does not belong to this context/;

export interface WatchedPage {
  page: Page;
  /** Console errors, uncaught exceptions and GPU validation errors so far. */
  faults: string[];
}

let session: Promise<[SourceServer, Browser]> | undefined;

/** One server and one browser a process, started on first use. */
function start(): Promise<[SourceServer, Browser]> {
  // The browser first: were it missing, a server already started would keep the process alive.
  return (session ??= launchChromium().then(async (browser) => {
    const { serveSource } = await import('../serve/server.ts');
    return [await serveSource(), browser];
  }));
}

/** A URL from which pages can fetch a file on disk. */
export async function fileUrl(file: string): Promise<string> {
  return (await start())[0].share(file);
}

/** Opens a path of the project, such as `/demo/`, in a new page. */
export async function openPage(path: string, viewport = { width: 960, height: 540 }): Promise<WatchedPage> {
  const [{ origin }, browser] = await start();
  const page = await browser.newPage({ viewport });
  page.setDefaultTimeout(0);
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.stack || error.message));
  page.on('console', (message) => {
    const text = message.text();
    if (STALE_HANDLE.test(text)) return;
    if (message.type() === 'error') faults.push(`${text} (${message.location().url})`);
    else if (message.type() === 'warning' && GPU_FAULT.test(text)) faults.push(text);
    else if (message.type() !== 'debug' && !/^BJS - .*Babylon\.js v|GPU stall due to/.test(text)) console.warn(text);
  });
  // A page has more modules than the 250 whose sizes a browser keeps.
  await page.addInitScript(() => performance.setResourceTimingBufferSize(5000));
  await page.goto(origin + path);
  return { page, faults };
}

export async function closeSession(): Promise<void> {
  const closing = session;
  session = undefined;
  const [server, browser] = (await closing?.catch(() => undefined)) ?? [];
  await browser?.close();
  await server?.close();
}
