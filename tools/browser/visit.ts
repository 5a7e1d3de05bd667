/** Opens an address in one of three browsers. Firefox and WebKit are the system's own, which Playwright cannot drive. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { launchChromium } from './chromium.ts';

export const BROWSERS = ['chromium', 'firefox', 'webkit'] as const;
export type BrowserName = (typeof BROWSERS)[number];

const INSTALL =
  'On Debian: "sudo apt-get install firefox-esr webkit2gtk-driver xvfb xauth libgl1-mesa-dri libegl1 libgles2".';

/** WebGL even in software, and no first-run pages or calls home. */
const FIREFOX_PREFERENCES = {
  'webgl.force-enabled': true,
  'browser.aboutwelcome.enabled': false,
  'browser.shell.checkDefaultBrowser': false,
  'browser.startup.homepage_override.mstone': 'ignore',
  'datareporting.policy.dataSubmissionEnabled': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'dom.max_script_run_time': 0,
};

function firefoxCommand(profile: string): string[] {
  const lines = Object.entries(FIREFOX_PREFERENCES).map(
    ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});`,
  );
  writeFileSync(join(profile, 'user.js'), lines.join('\n'));
  return [process.env.FIREFOX_PATH ?? 'firefox-esr', '--no-remote', '--profile', profile];
}

function webKitCommand(): string[] {
  const usual = readdirSync('/usr/lib').flatMap((folder) =>
    ['webkitgtk-6.0', 'webkit2gtk-4.1', 'webkit2gtk-4.0'].map((name) => join('/usr/lib', folder, name, 'MiniBrowser')),
  );
  const found = process.env.WEBKIT_PATH ?? usual.find(existsSync);
  if (!found) throw new Error(`WebKit's MiniBrowser was not found. Set WEBKIT_PATH, or install it. ${INSTALL}`);
  return [found];
}

/** Keeps the page open until `done` settles, and gives its result. */
export async function visit<Result>(name: BrowserName, url: string, done: Promise<Result>): Promise<Result> {
  if (name === 'chromium') {
    const browser = await launchChromium();
    try {
      await (await browser.newPage()).goto(url, { waitUntil: 'commit' });
      return await done;
    } finally {
      await browser.close();
    }
  }
  const home = mkdtempSync(join(tmpdir(), 'oldgrowth-browser-'));
  const command = name === 'firefox' ? firefoxCommand(home) : webKitCommand();
  // A process group of its own, so that the screen and the browser's helpers end with it.
  const child = spawn('xvfb-run', ['-a', ...command, url], {
    detached: true,
    stdio: ['ignore', 'ignore', 'pipe'],
    env: { ...process.env, HOME: home, TMPDIR: home },
  });
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  const stop = (): void => void (child.pid && child.exitCode === null && process.kill(-child.pid));
  const interrupt = (): never => (stop(), process.exit(1));
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  const ended = once(child, 'exit').catch((error: Error) => (log += error.message));
  try {
    const failed = ended.then(() => Promise.reject(new Error(`${name} ended early: ${log.trim()}\n${INSTALL}`)));
    return await Promise.race([done, failed]);
  } finally {
    stop();
    await ended;
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
    rmSync(home, { recursive: true, force: true, maxRetries: 10 });
  }
}
