/** What the demo app tells the town's page. */

export const SHOPS = ['bakery', 'books', 'flowers'] as const;
export type DemoShop = (typeof SHOPS)[number];

export interface ScenarioOffer {
  readonly name: string;
  readonly title: string;
  /** What to watch, in a sentence. */
  readonly watch: string;
  /** The crash points to choose from, the default first. */
  readonly points?: readonly string[];
}

export interface ScenarioLine {
  readonly text: string;
  /** Set where the line was checked against the API. */
  readonly holds?: boolean;
  readonly checkout?: { readonly storeId: string; readonly id: string };
}

export interface ScenarioRun {
  readonly name: string;
  readonly status: 'running' | 'passed' | 'failed';
  readonly lines: readonly ScenarioLine[];
}

export interface DemoState {
  readonly bankId: string;
  /** Store ids. */
  readonly shops: Readonly<Record<DemoShop, string>>;
  readonly scenarios: readonly ScenarioOffer[];
  /** The latest run. */
  readonly run?: ScenarioRun;
}
