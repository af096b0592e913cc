import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import puppeteer, { type Browser } from 'puppeteer';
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

function installed(variable: string, names: string[]): string | undefined {
  return process.env[variable] ?? names.map((name) => which.sync(name, { nothrow: true })).find(Boolean) ?? undefined;
}

/** The one named in the environment, else one on the PATH, else Puppeteer's own, downloaded if need be. */
export function findChrome(): string {
  const found = installed('PUPPETEER_EXECUTABLE_PATH', CHROMES);
  if (found) return found;
  if (!existsSync(puppeteer.executablePath()))
    execFileSync('npx', ['puppeteer', 'browsers', 'install', 'chrome'], { stdio: 'inherit', shell: true });
  return puppeteer.executablePath();
}

/** With `software`, WebGPU runs on SwiftShader, which every Chrome ships. */
export function launchChrome(args: string[] = [], software = true): Promise<Browser> {
  const webgpu = software
    ? SOFTWARE_WEBGPU
    : ['--enable-unsafe-webgpu', '--enable-features=Vulkan', '--use-angle=vulkan'];
  const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  return puppeteer.launch({
    executablePath: findChrome(),
    args: [...webgpu, ...QUIET, ...sandbox, ...args],
    protocolTimeout: 1_800_000,
  });
}

export function launchFirefox(): Promise<Browser> {
  const executablePath = installed('FIREFOX_PATH', ['firefox-esr', 'firefox']);
  if (!executablePath) throw new Error('Firefox is not installed. Put it on the PATH, or set FIREFOX_PATH.');
  return puppeteer.launch({
    browser: 'firefox',
    executablePath,
    extraPrefsFirefox: { 'dom.webgpu.enabled': true, 'gfx.webgpu.ignore-blocklist': true },
  });
}
