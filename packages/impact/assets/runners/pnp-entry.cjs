// Starts a runner under Yarn's Plug'n'Play, where only project code can say which archive holds it.
const Module = require('node:module');

const issuer = `${process.cwd()}/`;
const yarn = Module.findPnpApi(issuer);
const request = process.env.TG_RUN_ENTRY;
try {
  process.argv[1] = yarn.resolveToUnqualified(request, issuer);
} catch {
  // Yarn also runs the programs of the root workspace.
  process.argv[1] = yarn.resolveToUnqualified(request, yarn.getPackageInformation(yarn.topLevel).packageLocation);
}
Module.runMain();
