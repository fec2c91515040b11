// One of several processes that count up in the same store. It loads the last build of @tg/core.
import { setTimeout as sleep } from 'node:timers/promises';
import { Store } from '@tg/core';
import { sql } from 'drizzle-orm';

const [file = '', migrations = '', startAt] = process.argv.slice(2);
await sleep(Math.max(0, Number(startAt) - Date.now()));
const store = await Store.open(file, new URL(migrations));
for (let turn = 0; turn < 25; turn++) {
  await store.write(async (db) => {
    const [row] = await db.values(sql`SELECT n + 1 FROM counts`);
    await db.run(sql`UPDATE counts SET n = ${row?.[0]}`);
  });
}
store.close();
