import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// npm 10 runs `prepare` for `npm pack --ignore-scripts` too.
if (process.env['npm_config_ignore_scripts'] !== 'true') {
  // For a global install from git, npm's own install in the clone inherits --global and leaves the clone empty.
  if (!existsSync('node_modules/nx')) {
    execSync('npm ci --global=false --prefix . --ignore-scripts --include=dev', { stdio: 'inherit' });
  }
  execSync('nx run @tg/cli:build', { stdio: 'inherit' });
}
