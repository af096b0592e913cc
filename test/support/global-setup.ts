import { existsSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { findChrome } from './browser.js';

/** On Linux, Dawn runs on the SwiftShader that Chrome ships, unless VK_ICD_FILENAMES names another driver. */
export default async function setup() {
  const folders = [dirname(realpathSync(await findChrome())), '/usr/lib/chromium', '/usr/lib64/chromium-browser'];
  const driver = folders.map((folder) => join(folder, 'vk_swiftshader_icd.json')).find(existsSync);
  if (process.platform !== 'linux' || !driver) return;
  process.env.VK_ICD_FILENAMES ??= driver;
  // Chrome ships a Vulkan loader too, which a bare system lacks.
  process.env.LD_LIBRARY_PATH ??= dirname(driver);
  process.env.XDG_RUNTIME_DIR ??= tmpdir();
}
