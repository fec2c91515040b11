import * as z from 'zod';

const testResultSchema = z.object({
  file: z.string(),
  /** The full name: equal across runs in different folders, and unique within the file. */
  name: z.string(),
  status: z.enum(['passed', 'failed', 'skipped']),
  message: z.string().optional(),
});

/** A test file that failed to import or whose hooks crashed. `file` is `''` for an error of the whole run. */
const loadErrorSchema = z.object({ file: z.string(), message: z.string() });

export const reportSchema = z.object({ tests: z.array(testResultSchema), load_errors: z.array(loadErrorSchema) });

export const suiteRunSchema = z.object({
  runner: z.string(),
  cwd: z.string(),
  argv: z.array(z.string()),
  outcome: z.enum(['exited', 'timeout', 'output_limit', 'not_started']),
  exit_code: z.number().int().nullable(),
  duration_ms: z.number(),
  stdout_sha256: z.string(),
  output_tail: z.string(),
  /** Whether a whole, valid report was read. */
  reported: z.boolean(),
  ...reportSchema.shape,
});

export type TestResult = z.infer<typeof testResultSchema>;
export type LoadError = z.infer<typeof loadErrorSchema>;
export type Report = z.infer<typeof reportSchema>;
export type SuiteRun = z.infer<typeof suiteRunSchema>;
