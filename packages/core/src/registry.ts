import { CoreError } from './errors.js';

export interface Plugin {
  readonly name: string;
}

/** The plugins of one kind. A caller's plugins come before the built-in ones, so they match first. */
export class Registry<P extends Plugin> {
  readonly #plugins = new Map<string, P>();

  constructor(kind: string, builtIn: readonly P[], added: readonly P[] = []) {
    for (const plugin of [...added, ...builtIn]) {
      if (this.#plugins.has(plugin.name)) {
        throw new CoreError('plugin_conflict', `Two ${kind} plugins are named "${plugin.name}".`);
      }
      this.#plugins.set(plugin.name, plugin);
    }
  }

  get all(): P[] {
    return [...this.#plugins.values()];
  }

  get(name: string): P | undefined {
    return this.#plugins.get(name);
  }
}
