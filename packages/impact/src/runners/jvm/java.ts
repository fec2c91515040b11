import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ask, existing, findProgram, notInstalled, pathWith } from '../toolchain.js';
import type { LaunchContext } from '../types.js';

/** Files through which a project changes what JUnit or TestNG do, or stands in for their classes. */
export const FRAMEWORK_CONFIG =
  /(^|\/)(junit-platform\.properties|testng[^/]*\.xml|META-INF\/services\/org\.(junit|testng)\.[^/]+)$|\/(java|kotlin|groovy)\/(org\/(junit|testng)|junit)\//;

/** The JDK of `JAVA_HOME` or of PATH, and what a run of it needs. */
export async function javaToolchain(context: LaunchContext) {
  const { repository } = context;
  const [named] = existing(repository.env['JAVA_HOME'] ? [join(repository.env['JAVA_HOME'], 'bin', 'java')] : []);
  const java = named ?? findProgram(repository, 'java') ?? notInstalled('Java', 'Install a JDK.');
  const settings = await ask(context, [java, '-XshowSettings:properties', '-version']);
  // Java 8 names the runtime inside the JDK.
  const home = /java\.home = (.+?)(\/jre)?$/m.exec(settings)?.[1] ?? dirname(dirname(realpathSync(java)));
  // Linux distributions link the JDK's settings to a folder in /etc.
  const linked = existing([join(home, 'conf/security/java.security')]).map((file) =>
    dirname(dirname(realpathSync(file))),
  );
  return { env: { JAVA_HOME: home, PATH: pathWith(join(home, 'bin'), repository) }, readOnly: [home, ...linked] };
}
