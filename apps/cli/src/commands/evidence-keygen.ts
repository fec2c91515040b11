import { defineCommand } from '../oclif/define-command.js';
import { columns, section } from '../text/layout.js';

export default defineCommand('evidence keygen', {
  description: 'A key is worth something only where the editing agent cannot read it.',
  examples: ['tg evidence keygen --out ci-key.pem'],
  render: ({ private_key_path, public_key, key_id }) => [
    ...columns([
      ['Private key', private_key_path],
      ['Public key', public_key],
      ['Key id', key_id],
    ]),
    ...section('Next', ['Move the private key to the signer, and pin the public key in TG_EVIDENCE_TRUSTED_KEYS.']),
  ],
});
