import cliProgress from 'cli-progress';

/** Files done, and how far the present one is. It draws on a terminal only. */
export class ProgressBar {
  private readonly bar = new cliProgress.SingleBar(
    { format: '{bar} {done}/{total} files{stage}', clearOnComplete: true },
    cliProgress.Presets.shades_classic,
  );
  private done = 0;

  constructor(private readonly files: number) {
    this.start();
  }

  showFraction(fraction: number): void {
    const stage = fraction < 1 ? `, ${Math.floor(100 * fraction)}%` : ', writing';
    this.bar.update(this.done + fraction, { stage });
  }

  /** The bar steps aside for `print`. */
  countFile(print: () => void): void {
    this.stop();
    print();
    this.done++;
    this.start();
  }

  stop(): void {
    this.bar.stop();
  }

  private start(): void {
    this.bar.start(this.files, this.done, { done: this.done, stage: '' });
  }
}
