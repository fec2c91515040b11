import { discoverRepository, type WorkOptions } from '@tg/core';
import { type CodeIndex, withIndex } from '@tg/index';
import { createRepository, type Files, type Project } from '@tg/testing';

/** A small web library, with a test and a guide that repeat its words. */
export function library(extra: Files = {}): Project {
  return createRepository({
    'src/url.ts': `/** Joins two paths with one slash between them. */
export function mergePath(base: string, tail: string) {
  const trimEnd = (part: string) => part.replace(/\\/$/, '');
  return trimEnd(base) + '/' + tail;
}

export function decodeQuery(search: string) {
  return new URLSearchParams(search);
}
`,
    'src/objects.ts': `/** Will merge each path of keys; a trailing slash in a key is kept. */
export function deepMerge(target: object, source: object) {
  return { ...target, ...source };
}
`,
    'src/cookies.ts': `export class CookieJar {
  constructor(readonly secret: string) {}

  /** Appends an HMAC signature, so that tampering shows. */
  sign(value: string) {
    return value + '.' + this.secret;
  }

  all() {
    return [];
  }
}
`,
    'server/sessions.py': `class SessionStore:
    def expire_idle(self, timeout):
        """Drops the sessions that were idle for longer than the timeout."""
        return timeout
`,
    'test/url.test.ts': `import { mergePath } from '../src/url';

// mergePath keeps a trailing slash; mergePath joins paths. Regression: quokka.
mergePath('/a/', 'b');
`,
    'docs/guide.md': '# Guide\n\nInstall the library behind a reverse proxy. `mergePath` keeps a trailing slash.\n',
    ...extra,
  });
}

export function indexed<T>(
  project: Project,
  use: (index: CodeIndex) => Promise<T>,
  { scope = '.', ...work }: WorkOptions & { scope?: string } = {},
): Promise<T> {
  return withIndex(discoverRepository(project.path(scope), project.env), work, use);
}
