import type { Schemas } from '@holdfast/client';
import { formatDuration } from '../../shell/format';
import { Action } from '../kit/action';
import { MoneyField, TextField, type Entries } from '../kit/fields';
import { Facts, Page, Section } from '../kit/page';
import { useApi, useStore } from '../kit/scope';
import { label, Money, When } from '../kit/values';

const NO_LIMIT = 'No limit';

function offlineOf(entries: Entries): Schemas['Offline'] {
  return {
    floorLimit: entries.money('floorLimit')!,
    totalLimit: entries.money('totalLimit')!,
    maxAgeSeconds: Math.round(entries.number('maxAgeMinutes')! * 60),
  };
}

function riskOf(entries: Entries): Schemas['Risk'] {
  return {
    ticketLimit: entries.money('ticketLimit'),
    velocityLimit: entries.number('velocityLimit'),
    maxFraudScore: entries.number('maxFraudScore'),
  };
}

export function StoreSettings() {
  const [api, { id, name, currency, timeZone, processor, risk = {}, offline, createdAt }] = [useApi(), useStore()];
  const saving = (changeOf: (entries: Entries) => Schemas['UpdateStore']) => (entries: Entries, once: object) =>
    api.patch('/v1/stores/{id}', { path: { id }, body: changeOf(entries), ...once });

  const edit = (
    <Action
      name="Edit"
      title="Edit the store"
      confirm="Save"
      needs="admin"
      run={saving((entries) => ({ name: entries.text('name'), timeZone: entries.text('timeZone') }))}
    >
      <TextField name="name" label="Name" required defaultValue={name} />
      <TextField name="timeZone" label="Time zone" required defaultValue={timeZone} hint="Such as Europe/Berlin." />
    </Action>
  );
  const editRisk = (
    <Action
      name="Set risk limits"
      confirm="Save"
      isSmall
      needs="admin"
      run={saving((entries) => ({ risk: riskOf(entries) }))}
    >
      <p className="muted">A blank field sets no limit.</p>
      <MoneyField name="ticketLimit" label="Largest card payment" initial={risk.ticketLimit} />
      <TextField
        name="velocityLimit"
        label="Payments a minute by one shopper"
        type="number"
        min={1}
        defaultValue={risk.velocityLimit}
      />
      <TextField
        name="maxFraudScore"
        label="Highest fraud score"
        type="number"
        min={0}
        max={100}
        defaultValue={risk.maxFraudScore}
      />
    </Action>
  );
  const editOffline = (
    <>
      <Action
        name="Set offline limits"
        confirm="Save"
        isSmall
        needs="admin"
        run={saving((entries) => ({ offline: offlineOf(entries) }))}
      >
        <p>
          While the bank is away, payments within these limits are approved. The store loses any that the bank rejects
          later.
        </p>
        <MoneyField name="floorLimit" label="Largest payment" required initial={offline?.floorLimit} />
        <MoneyField name="totalLimit" label="Most that may wait" required initial={offline?.totalLimit} />
        <TextField
          name="maxAgeMinutes"
          label="Longest wait, in minutes"
          type="number"
          step="any"
          required
          defaultValue={(offline?.maxAgeSeconds ?? 86_400) / 60}
        />
      </Action>
      <Action
        name="Turn off"
        title="Turn offline approval off"
        isSmall
        needs="admin"
        when={!!offline}
        run={saving(() => ({ offline: null }))}
      >
        <p>Payments that are waiting will still be played back.</p>
      </Action>
    </>
  );

  return (
    <Page title="Settings" actions={edit}>
      <Facts
        of={{
          Name: name,
          Id: <code>{id}</code>,
          Currency: currency,
          'Time zone': timeZone,
          Processor: processor === 'bank' ? 'Simulated bank' : label(processor),
          Opened: <When time={createdAt} />,
        }}
      />
      <Section title="Risk" actions={editRisk}>
        <Facts
          of={{
            'Largest card payment': risk.ticketLimit ? <Money amount={risk.ticketLimit} /> : NO_LIMIT,
            'Payments a minute by one shopper': risk.velocityLimit ?? NO_LIMIT,
            'Highest fraud score': risk.maxFraudScore ?? NO_LIMIT,
          }}
        />
      </Section>
      <Section title="Offline approval" actions={editOffline}>
        <Facts
          of={
            offline
              ? {
                  'Largest payment': <Money amount={offline.floorLimit} />,
                  'Most that may wait': <Money amount={offline.totalLimit} />,
                  'Longest wait': formatDuration(offline.maxAgeSeconds * 1000),
                }
              : { Status: 'Off: nothing is approved without the bank.' }
          }
        />
      </Section>
    </Page>
  );
}
