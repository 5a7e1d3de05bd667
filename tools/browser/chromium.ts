import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Browser } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'chrome.exe'];

const SOFTWARE_FLAGS = [
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
  '--use-webgpu-adapter=swiftshader',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
];
const HARDWARE_FLAGS = ['--enable-gpu', '--ignore-gpu-blocklist'];
/** The last two let a test collect garbage and weigh the heap. */
const COMMON_FLAGS = [
  '--enable-unsafe-webgpu',
  '--disable-gpu-watchdog',
  '--js-flags=--expose-gc',
  '--enable-precise-memory-info',
];

export function findChromium(env: NodeJS.ProcessEnv = process.env): string {
  if (env.CHROMIUM_PATH) {
    if (existsSync(env.CHROMIUM_PATH)) return env.CHROMIUM_PATH;
    throw new Error(`CHROMIUM_PATH is "${env.CHROMIUM_PATH}", but there is no such file.`);
  }
  const folders = env.PATH?.split(delimiter) ?? [];
  const found = NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (found) return found;
  throw new Error(
    'No Chromium found on PATH. Install it (Debian: "sudo apt-get install chromium"), ' +
      'or set CHROMIUM_PATH to the executable of any Chrome or Chromium.',
  );
}

/** Renders in software, which gives the same pixels on every machine, unless OLDGROWTH_GPU is 1. */
export async function launchChromium(): Promise<Browser> {
  const executablePath = findChromium();
  const { chromium } = await import('playwright-core');
  const flags = process.env.OLDGROWTH_GPU === '1' ? HARDWARE_FLAGS : SOFTWARE_FLAGS;
  return chromium.launch({ executablePath, args: [...COMMON_FLAGS, ...flags] });
}
