export const isNode: boolean = Boolean(globalThis.process?.versions?.node);

/** Imports what only Node can, out of sight of bundlers. */
export function importInNode<Module>(specifier: string): Promise<Module> {
  return import(/* @vite-ignore */ /* webpackIgnore: true */ specifier);
}
