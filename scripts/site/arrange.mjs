// Fits TypeDoc's site to a manual that is written as plain Markdown.
import { posix } from "node:path";
import { Comment, Converter, IndexEvent, PageEvent, ReflectionKind } from "typedoc";
import { read } from "../manual.mjs";

/** The sidebar's heading for each folder of `docs`. A page goes under the first that matches. */
const sections = [
  ["tutorials/", "Tutorials"],
  ["guides/", "How-to guides"],
  ["reference/operations/", "Operations"],
  ["internals/", "Internals"],
  ["", "Reference"],
];

const tuningPage = "tune/index.html";

/** Removes a page's first heading and gives its text, since the theme prints a title of its own. */
function takeTitle([first]) {
  const [line = "", title] = /^# (.*)\n*/.exec(first.text) ?? [];
  first.text = first.text.slice(line.length);
  return title;
}

/** The sidebar lists the pages in the order of the README's table of the manual. */
const contents = read("README.md").split("## The manual")[1];

export function arrange({ converter, renderer }) {
  const places = new Map();
  converter.on(Converter.EVENT_CREATE_DOCUMENT, (_, page) => {
    page.frontmatter.group = sections.find(([folder]) => page.name.includes(folder))[1];
    places.set(page, contents.indexOf(`${page.name}.md`));
    page.name = takeTitle(page.content);
  });

  // What a package's root entry exports stands on the package's own page, below its README.
  converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => {
    const modules = project.getChildrenByKind(ReflectionKind.Module);
    const main = modules.find(({ name }) => name === "" || name === "index");
    if (main) project.mergeReflections(main, project);
  });

  renderer.preRenderAsyncJobs.push(async ({ project }) => {
    for (const { readme } of project.children) takeTitle(readme);
    for (const { children } of project.groups) {
      children.sort((a, b) => (places.get(a) ?? 0) - (places.get(b) ?? 0));
    }
  });

  renderer.on(IndexEvent.PREPARE_INDEX, ({ searchResults, searchFields }) => {
    for (const [at, { readme }] of searchResults.entries()) {
      if (readme) searchFields[at].document = Comment.combineDisplayParts(readme);
    }
  });

  // TypeDoc prints a navigation link as it is given, however deep the page lies.
  renderer.on(PageEvent.END, (page) => {
    const link = posix.relative(posix.dirname(page.url), tuningPage);
    page.contents = page.contents.replaceAll(`href="${tuningPage}"`, `href="${link}"`);
  });
}
