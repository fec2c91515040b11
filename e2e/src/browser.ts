import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { skipOutsideCi } from '@tg/testing';
import { chromium, type Page } from 'playwright-core';
import type { Context } from './escrow.js';

const QUIET = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'];

/** A page in the Chromium on PATH, without network. It closes with the test. */
export async function openPage(context: Context): Promise<Page> {
  const onPath = (process.env['PATH'] ?? '').split(delimiter).map((folder) => join(folder, 'chromium'));
  const executablePath = onPath.find(existsSync) ?? skipOutsideCi(context, 'chromium is not on PATH.');
  const browser = await chromium.launch({ executablePath, args: QUIET });
  context.onTestFinished(() => browser.close());
  return browser.newPage({ offline: true });
}
