import type { FeatureBench } from '../feature-bench';

export const FEATURES: Record<string, () => Promise<{ default: FeatureBench }>> = {
  'captures-and-refunds': () => import('./captures-and-refunds'),
  'audit-and-replay': () => import('./audit-and-replay'),
  recovery: () => import('./recovery'),
  'start-up': () => import('./start-up'),
  till: () => import('./till'),
  ledger: () => import('./ledger'),
  playback: () => import('./playback'),
  'gift-cards': () => import('./gift-cards'),
  'gift-card-import': () => import('./gift-card-import'),
  webhooks: () => import('./webhooks'),
  'back-office': () => import('./back-office'),
  'feed-matching': () => import('./feed-matching'),
  'statement-import': () => import('./statement-import'),
};
