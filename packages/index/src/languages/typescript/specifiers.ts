/** Stands for the module that compiled JSX imports, which the source never names. */
export const JSX_RUNTIME = '<jsx-runtime>';

export const JAVASCRIPT = /\.[cm]?jsx?$/;
