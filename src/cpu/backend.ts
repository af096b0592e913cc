import type { SegmenterOptions } from '../base/options.js';
import type { Platform } from '../base/platform.js';
import type { Backend, Workspace } from '../plan/backend.js';
import { mostThreads } from './threads.js';
import { CpuWorkspace } from './workspace.js';

export class CpuBackend implements Backend {
  readonly name = 'cpu';
  private spare: Workspace | undefined;

  constructor(
    private readonly platform: Platform,
    private readonly threads: SegmenterOptions['threads'],
  ) {}

  get mostThreads(): number {
    return mostThreads(this.threads, this.platform);
  }

  canRead(): boolean {
    return false;
  }

  open(): Workspace {
    const workspace: Workspace =
      this.spare ??
      new CpuWorkspace(this.platform, this.threads, (reusable) => {
        if (reusable) this.spare = workspace;
      });
    this.spare = undefined;
    return workspace;
  }

  destroy(): void {
    this.spare = undefined;
  }
}
