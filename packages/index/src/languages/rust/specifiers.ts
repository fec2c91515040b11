/** Ends a module's name, which a function may share. As a specifier, such a name is a crate's. */
export const MODULE = '::';
/** Starts the specifier of `mod name;`. */
export const CHILD = 'mod ';
/** Starts the specifier of a module with a `#[path]`. */
export const FILE = 'path ';
export const CRATE = 'crate';
/** Repeated, with slashes between, for each level. */
export const PARENT = 'super';
/** The namespace of a package's `macro_rules!`. */
export const MACROS = 'macros';
