// The same pages are read in a checkout too, where the site's checks do not reach.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { pages, read } from "../../scripts/manual.mjs";
import { root } from "../../scripts/workspace.mjs";

const proseOf = (page: string) => read(page).replace(/^ *```.*?^ *```/gms, "");

const anchorsOf = (page: string) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-"),
  );

const links = pages.flatMap((page) =>
  [...proseOf(page).matchAll(/\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)/g)].map(([, path, anchor]) => {
    return { page, target: path ? join(dirname(page), path) : page, anchor };
  }),
);

test("every link in the manual leads to a file, and to a heading in it", () => {
  const broken = links.filter(
    ({ target, anchor }) =>
      !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  expect(broken.map(({ page, target, anchor }) => `${page}: ${target}#${anchor}`)).toEqual([]);
});

test("some other page links to each page", () => {
  const isLinked = (path: string) =>
    links.some(({ page, target }) => target === path && page !== path);
  expect(pages.filter((path) => path.startsWith("docs/") && !isLinked(path))).toEqual([]);
});
