import type { Project } from '@tg/testing';
import type { Scenario } from './parity.js';
import { tg } from './tg.js';

/** An unsigned receipt that binds the sample's commit. */
async function receipt(project: Project): Promise<string[]> {
  await tg(project, ['evidence', 'emit', '--query', 'round to cents', '--out', 'receipt.json']);
  return ['--receipt', 'receipt.json', '--against', 'main'];
}

export const CREATE_BUNDLE: Scenario = { args: receipt, volatile: ['payload'] };

export const VERIFY_BUNDLE: Scenario = {
  async args(project) {
    await tg(project, ['review-bundle', 'create', ...(await receipt(project)), '--out', 'bundle.json']);
    return ['bundle.json', '--min-receipts', '0'];
  },
  volatile: ['receipt_digest'],
};
