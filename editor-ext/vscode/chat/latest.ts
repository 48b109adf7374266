// Keeps something current without piling up requests.

/** Runs a job, never twice at once. Calls that come while it runs share one more run after it. */
export class Latest {
  private running: Promise<void> = Promise.resolve();
  private next: Promise<void> | undefined;

  constructor(private readonly job: () => Promise<void>) {}

  run(): Promise<void> {
    const begin = () => {
      this.next = undefined;
      return (this.running = this.job());
    };
    return (this.next ??= this.running.then(begin, begin));
  }
}
