import { layerViolations } from './layers.js';

const violations = layerViolations(process.cwd());
for (const violation of violations) console.error(violation);
process.exitCode = violations.length > 0 ? 1 : 0;
