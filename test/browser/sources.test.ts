import { afterAll } from 'vitest';
import { launchChrome } from '../support/browser.js';
import { serveProject } from '../support/site.js';
import { testSources } from '../support/source-tests.js';

const [site, browser] = await Promise.all([serveProject(), launchChrome()]);
afterAll(() => Promise.all([browser.close(), site.close()]));

// Chrome's software adapter has no texture that wide to draw on.
await testSources(browser, site, ['canvas of two tiles']);
