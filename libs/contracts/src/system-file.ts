import type { ServiceName } from './channels';

/** holdfast.json: how to reach a system that `holdfast up` is running. It exists only while that can serve. */
export interface SystemFile {
  readonly url: string;
  readonly adminKey: string;
  readonly natsUrl: string;
  readonly natsStoreDirs: readonly string[];
  readonly databases: Readonly<Record<ServiceName, string>>;
  readonly jaegerUrl?: string;
  /** Of `holdfast up` itself. */
  readonly pid: number;
  /** Replicas share a name. An app's `url` serves /healthz, /readyz and /metrics. */
  readonly processes: readonly { name: string; pid: number; url?: string }[];
}
