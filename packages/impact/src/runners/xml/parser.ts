// A module of its own, as a bundle gives a CommonJS package no named exports when it is imported lazily.
export { parseXml } from '@rgrove/parse-xml';
