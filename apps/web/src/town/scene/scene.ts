import type { RecordedEvent } from '@holdfast/contracts';
import { cuesOf } from '../cues';
import type { Shop } from '../map';
import { Errand } from './errand';
import { Reconciler } from './reconciler';
import { Scenery } from './scenery';
import type { Stage } from './stage';

const MAX_ERRANDS = 24;

/** The whole picture. It knows only what events have told it. */
export class Scene {
  readonly scenery: Scenery;
  /** By correlation id. */
  readonly errands = new Map<string, Errand>();
  private readonly reconciler: Reconciler;
  private started = 0;

  constructor(private readonly stage: Stage) {
    this.scenery = new Scenery(stage);
    this.reconciler = new Reconciler(stage);
  }

  /** Gives false if the town is too crowded to show the event. */
  show(event: RecordedEvent, shop: Shop): boolean {
    const { service, storeId, correlationId } = event;
    if (service === 'reconcile') this.reconciler.notice(event);
    if (!storeId || cuesOf(event).length === 0) return true;
    if (!this.errands.has(correlationId)) {
      if (this.errands.size === MAX_ERRANDS) return false;
      const errand = new Errand(this.stage, storeId, shop, this.started++, event.time);
      this.errands.set(correlationId, errand);
      void errand.play().finally(() => this.errands.delete(correlationId));
    }
    this.errands.get(correlationId)!.add(event);
    return true;
  }
}
