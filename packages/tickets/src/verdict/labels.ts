/** What each stage of a validation tests, in words. */
export const STAGE_LABELS = {
  head: 'the edit',
  base: 'the base',
  base_tests: "the edit, base's tests",
  new_tests: 'the base, new tests',
};

/** Why a run did not end by itself. */
export const OUTCOME_LABELS = {
  timeout: 'ran out of time',
  output_limit: 'printed too much',
  not_started: 'did not start',
};
