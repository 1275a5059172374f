import { fileURLToPath } from "node:url";

/** Where the build puts the page of `apps/web`: beside the command's entry, also when bundled. */
export const pageFolder: string = fileURLToPath(new URL("page", import.meta.url));
