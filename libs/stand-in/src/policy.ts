export interface StandInLimits {
  /** The most that one payment may be. */
  readonly floorLimit: number;
  /** The most that may wait for playback at once, in the queue that the payment would join. */
  readonly totalLimit: number;
  /** How long a synced list may be relied on. */
  readonly maxListAgeSeconds?: number;
}

export interface TillLimits extends StandInLimits {
  /** A debit that reaches the bank later than this after its approval is a loss. */
  readonly maxAgeSeconds: number;
  readonly maxListAgeSeconds: number;
}

/** One page of GET /v1/offline/policy. */
export interface OfflinePolicy {
  readonly currency: string;
  /** Null where the store approves nothing offline. */
  readonly limits: TillLimits | null;
  /** Cards reported lost or stolen since the cursor, each as the SHA-256 of its token in hex. None ever leaves the list. */
  readonly listed: readonly string[];
  /** Where the next page, or the next sync, starts. */
  readonly nextCursor: string;
  readonly hasMore: boolean;
}
