import { COMMANDS } from './table.js';
import { loadCommand } from './load.js';

const ids = Object.keys(COMMANDS).map((name) => name.replaceAll(' ', ':'));

/** The target of oclif's explicit strategy, from which the build writes the manifest. */
export default Object.fromEntries(await Promise.all(ids.map(async (id) => [id, await loadCommand(id)] as const)));
