// One process that calls the steps in order. A crash leaves a checkout half done, so it is a reference and not a rival.
import { checkout } from './saga.mjs';
import { serve } from './serve.mjs';

await serve((order) => checkout(order, (_name, run) => run()));
