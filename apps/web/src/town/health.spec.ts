import { Health } from './health';

function afterSeconds(...seconds: string[]) {
  const health = new Health(['bank', 'gateway']);
  seconds.forEach((instances, second) => {
    for (const instance of instances.split(' ').filter(Boolean))
      health.hear(instance.replace(/\d/, ''), instance, 50_000 + second * 1000);
  });
  return health.down();
}
const BOTH = 'bank1 gateway1';

test.each([
  ['nobody is down at the first heartbeat', ['bank1'], []],
  ['one missed heartbeat is no crash', [BOTH, BOTH, 'bank1'], []],
  ['two are', [BOTH, BOTH, 'bank1', 'bank1'], ['gateway']],
  ['a service that was down before the page opened is down', ['bank1', 'bank1', 'bank1'], ['gateway']],
  ['it is up with its next heartbeat', [BOTH, 'bank1', 'bank1', 'bank1 gateway2'], []],
  ['a quick restart is still shown', [BOTH, BOTH, BOTH, 'bank1 gateway2'], ['gateway']],
  ['but only briefly', [BOTH, BOTH, BOTH, ...Array(3).fill('bank1 gateway2')], []],
  ['a service with a replica left is up', [`${BOTH} gateway2`, BOTH, BOTH, BOTH], []],
  ['a gap in the stream accuses nobody', [BOTH, BOTH, '', '', '', 'bank1'], []],
])('%s', (_title, seconds, down) => expect(afterSeconds(...seconds)).toEqual(down));
