#!/usr/bin/env node
import { runOclif } from '../dist/oclif.js';

await runOclif(process.argv.slice(2));
