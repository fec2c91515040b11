import { existsSync } from 'node:fs';

const PROGRAMS = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32'];
// Not the whole of /etc, which holds registry tokens and host keys.
const SETTINGS = [
  'alternatives',
  'group',
  'hosts',
  'ld.so.cache',
  'localtime',
  'mime.types',
  'nsswitch.conf',
  'os-release',
  'passwd',
  'protocols',
  'services',
  'ssl/certs',
  'ssl/openssl.cnf',
];

/** What every sandbox sees, read-only. */
export function systemPaths(): string[] {
  return [...PROGRAMS, ...SETTINGS.map((name) => `/etc/${name}`)].filter((path) => existsSync(path));
}
