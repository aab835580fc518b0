/** Keeps the page for use offline, and says when the host has a newer one. */
export class Updates {
  ready = $state(false);
  #registration?: ServiceWorkerRegistration;

  /** Where service workers are switched off, the page simply needs the network. */
  async register(): Promise<void> {
    const workers: ServiceWorkerContainer | undefined = navigator.serviceWorker;
    const registration = await workers?.register('sw.js').catch(() => undefined);
    if (!workers || !registration || this.#registration) return;
    this.#registration = registration;
    const look = (): void => {
      if (registration.waiting && registration.active) this.ready = true;
      registration.installing?.addEventListener('statechange', look, { once: true });
    };
    look();
    registration.addEventListener('updatefound', look);
    let { controller } = workers;
    workers.addEventListener('controllerchange', () => {
      // Another tab took the update, and this one's files are gone from the cache.
      if (controller) this.ready = true;
      ({ controller } = workers);
    });
    // Browsers look for a new version only when a page loads, and a tab may stay open for days.
    document.addEventListener(
      'visibilitychange',
      () => document.hidden || registration.update().catch(() => {}),
    );
  }

  /** A new version waits until it is told to take over. A reload alone keeps the old one. */
  apply(): void {
    const waiting = this.#registration?.waiting;
    if (!waiting) return location.reload();
    waiting.addEventListener('statechange', () => waiting.state === 'activated' && location.reload());
    waiting.postMessage({ type: 'SKIP_WAITING' });
  }
}
