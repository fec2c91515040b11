/** Stands for the module that compiled JSX imports, which the source never names. */
export const JSX_RUNTIME = '<jsx-runtime>';

export const JAVASCRIPT = /\.[cm]?jsx?$/;

export const JSX_RUNTIME_FILE = /(^|\/)jsx-(dev-)?runtime[./]/;
