import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import type { Browser } from 'puppeteer';
import which from 'which';

const CHROMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome'];
const SOFTWARE_WEBGPU = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-webgpu-adapter=swiftshader',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
];
const QUIET = [
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** On demand, so that the bundled benchmark starts without it. */
const loadPuppeteer = async () => (await import('puppeteer')).default;

function installed(variable: string, names: string[]): string | undefined {
  return process.env[variable] ?? names.map((name) => which.sync(name, { nothrow: true })).find(Boolean) ?? undefined;
}

/** The one named in the environment, else one on the PATH, else Puppeteer's own, downloaded if need be. */
export async function findChrome(): Promise<string> {
  const found = installed('PUPPETEER_EXECUTABLE_PATH', CHROMES);
  if (found) return found;
  const puppeteer = await loadPuppeteer();
  if (!existsSync(puppeteer.executablePath()))
    execFileSync('npx', ['puppeteer', 'browsers', 'install', 'chrome'], { stdio: 'inherit', shell: true });
  return puppeteer.executablePath();
}

/** With `software`, WebGPU runs on SwiftShader, which every Chrome ships. */
export async function launchChrome(args: string[] = [], software = true): Promise<Browser> {
  const webgpu = software
    ? SOFTWARE_WEBGPU
    : ['--enable-unsafe-webgpu', '--enable-features=Vulkan', '--use-angle=vulkan'];
  const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  return (await loadPuppeteer()).launch({
    executablePath: await findChrome(),
    args: [...webgpu, ...QUIET, ...sandbox, ...args],
    protocolTimeout: 1_800_000,
  });
}

export async function launchFirefox(preferences: Record<string, unknown> = {}): Promise<Browser> {
  const executablePath = installed('FIREFOX_PATH', ['firefox-esr', 'firefox']);
  if (!executablePath) throw new Error('Firefox is not installed. Put it on the PATH, or set FIREFOX_PATH.');
  return (await loadPuppeteer()).launch({
    browser: 'firefox',
    executablePath,
    extraPrefsFirefox: { 'dom.webgpu.enabled': true, 'gfx.webgpu.ignore-blocklist': true, ...preferences },
  });
}
