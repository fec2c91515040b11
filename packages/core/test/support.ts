import type { Project } from '@tg/testing';
import {
  discoverRepository,
  type Repository,
  type Snapshot,
  type SnapshotOptions,
  takeSnapshot,
} from '../src/index.js';

export function repositoryOf(project: Project, path = '.'): Repository {
  return discoverRepository(project.path(path), project.env);
}

export function snapshotOf(project: Project, options?: SnapshotOptions): Promise<Snapshot> {
  return takeSnapshot(repositoryOf(project), options);
}

export async function pathsOf(project: Project, options?: SnapshotOptions): Promise<string[]> {
  return [...(await snapshotOf(project, options)).files.keys()].toSorted();
}

export function pathsByGit(project: Project): string[] {
  return project.git('ls-files', '-z', '-co', '--exclude-standard').split('\0').filter(Boolean).toSorted();
}
