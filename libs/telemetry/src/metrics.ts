import { Registry } from 'prom-client';

/** Pass it as `registers`. The package's global one would clash when a command loads several services. */
export const metrics = new Registry();
