import { join } from 'node:path';
import { createServer } from 'vite';
import { root } from './harness.js';

/** Serves the built package and the tests' helpers on localhost. Its blank page is `${url}test/support/blank.html`. */
export async function serveProject(headers = {}) {
  const server = await createServer({
    configFile: false,
    root,
    logLevel: 'error',
    cacheDir: join(root, 'out/vite'),
    optimizeDeps: { noDiscovery: true },
    server: { port: 0, hmr: false, watch: null, headers },
  });
  await server.listen();
  return { page: `${server.resolvedUrls.local[0]}test/support/blank.html`, close: () => server.close() };
}

/** Opens the blank page. `run` calls an export of `module`, in test/support, there. */
export async function openLibraryPage(browser, site, module = 'in-browser') {
  const page = await browser.newPage();
  await page.goto(site.page);
  const run = (name, ...parameters) =>
    page.evaluate(`import('./${module}.ts').then((module) => module.${name}(...${JSON.stringify(parameters)}))`);
  return { page, run };
}
