import { SettingError } from '@holdfast/service-host';
import { BlockList, isIP } from 'node:net';

const PRIVATE = ['10.0.0.0/8', '127.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '::1/128', 'fc00::/7'];

/** Link-local, shared, multicast and other special ranges, and those of IPv6 that carry an IPv4 address. */
const SPECIAL = [
  ...['0.0.0.0/8', '100.64.0.0/10', '169.254.0.0/16', '192.0.0.0/24', '198.18.0.0/15', '224.0.0.0/3'],
  ...[
    '::/96',
    '::ffff:0:0:0/96',
    '64:ff9b::/96',
    '64:ff9b:1::/48',
    '100::/64',
    '2001::/32',
    '2002::/16',
    'fe80::/9',
    'ff00::/8',
  ],
];

const familyOf = (address: string) => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

function blockListOf(ranges: readonly string[]): BlockList {
  const list = new BlockList();
  for (const range of ranges) {
    const [address = '', prefix = isIP(address) === 6 ? '128' : '32'] = range.split('/');
    try {
      list.addSubnet(address, /^\d+$/.test(prefix) ? Number(prefix) : NaN, familyOf(address));
    } catch {
      throw new SettingError(
        `HOLDFAST_WEBHOOK_NETWORKS must list networks such as 10.1.0.0/16, and "${range}" is none`,
      );
    }
  }
  return list;
}

/** The addresses that webhooks may go to. A BlockList also matches an IPv4 address in its IPv6-mapped form. */
export class Destinations {
  private readonly closed = blockListOf([...PRIVATE, ...SPECIAL]);
  private readonly opened: BlockList;

  /** `networks` is the operator's list of private networks that may be reached after all, joined by commas. */
  constructor({ isSandboxOn, networks = '' }: { isSandboxOn: boolean; networks?: string }) {
    const listed = networks.split(/[\s,]+/).filter(Boolean);
    this.opened = blockListOf(isSandboxOn ? [...PRIVATE, ...listed] : listed);
  }

  allows(address: string): boolean {
    const family = familyOf(address);
    return this.opened.check(address, family) || !this.closed.check(address, family);
  }

  /** A host name passes: it is judged by what it resolves to at each connection. */
  allowsHostOf(url: string): boolean {
    const host = new URL(url).hostname.replace(/^\[|\]$/g, '');
    return !isIP(host) || this.allows(host);
  }
}
