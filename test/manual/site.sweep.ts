// Reads the site that `npm run docs` has built, as a static host would serve it.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { describeChromium, hostStatically, newPage } from "../../apps/web/test/browser.js";
import { root, workspace } from "../../scripts/workspace.mjs";

const site = join(root, "site");
const filesOfSite = () => readdirSync(site, { recursive: true, encoding: "utf8" });

async function open(path = "") {
  const address = await hostStatically(site);
  const page = await newPage(address);
  await page.goto(address.href + path);
  return { page, address };
}

/** Each page's title, headings, anchors and links. It runs in the browser, for its parser. */
function outline(pages: [string, string][]) {
  return pages.map(([path, html]) => {
    const parsed = new DOMParser().parseFromString(html, "text/html");
    const all = (selector: string) => [...parsed.querySelectorAll(selector)];
    return {
      path,
      titles: all("h1").map(({ textContent }) => textContent),
      ids: all("[id]").map(({ id }) => id),
      links: all("[href], [src]").map((at) => at.getAttribute("href") ?? at.getAttribute("src")),
      blankLinks: all(".col-content a[href]:not(:has(svg, img))").filter(
        ({ textContent }) => !textContent.trim(),
      ).length,
    };
  });
}

describe.skipIf(!existsSync(site) && !process.env.CI)("the site", () => {
  describeChromium(() => {
    test("every page has one title, and every link has a name and leads somewhere", async () => {
      const files = filesOfSite();
      const sources = files
        .filter((path) => path.endsWith(".html"))
        .map((path) => [path, readFileSync(join(site, path), "utf8")]);
      const pages = await (await open()).page.evaluate(outline, sources);
      const idsOf = new Map(pages.map(({ path, ids }) => [path, ids]));
      const base = "file:///site/";
      const broken = pages.flatMap(({ path, links }) =>
        links.flatMap((link) => {
          const { href } = new URL(link, base + path);
          if (!href.startsWith("file:")) return [];
          const [file, id] = decodeURIComponent(href.slice(base.length)).split("#");
          const target = file || "index.html";
          const isThere =
            files.includes(target) && (!id || idsOf.get(target)?.includes(id) !== false);
          // A link to Markdown would be a download, and no page.
          return isThere && !target.endsWith(".md") ? [] : `${path}: ${link}`;
        }),
      );
      expect(pages.length).toBeGreaterThan(300);
      expect(broken.filter((link) => !link.includes("#icon-"))).toEqual([]);
      const ours = pages.filter(({ path }) => !path.startsWith("tune/"));
      const odd = ours.filter(({ titles, blankLinks }) => titles.length !== 1 || blankLinks > 0);
      expect(odd.map(({ path }) => path)).toEqual([]);
    });

    test("the front page links to each package, whose page leads to the tuning page", async () => {
      const { page, address } = await open();
      const content = page.locator(".col-content");
      for (const { name, folder } of workspace) {
        if (!folder.startsWith("packages/")) continue;
        await page.goto(address.href);
        await content.getByRole("link", { name, exact: true }).first().click();
        expect(await page.locator("h1").innerText()).toContain(name);
      }
      await page.getByRole("link", { name: "Tune in your browser" }).first().click();
      await page.getByText("Give a workload first.").waitFor();
    });

    test("search finds a word that only a guide has", async () => {
      const { page } = await open();
      await page.locator("#tsd-search-trigger").click();
      await page.locator("#tsd-search-input").pressSequentially("BullMQ");
      await page.locator("#tsd-search-results a", { hasText: "many GPUs" }).waitFor();
    });

    test.each([375, 1280])("nothing runs off its column at a width of %i", async (width) => {
      const { page, address } = await open();
      await page.setViewportSize({ width, height: 800 });
      // Unpacking the search index would take most of each page's time.
      await page.route("**/search.js", (route) => route.fulfill({ body: "" }));
      const written = filesOfSite().filter((path) =>
        /^(index|documents\/.*|modules\/.*)\.html$/.test(path),
      );
      const tooWide: string[] = [];
      for (const path of written) {
        await page.goto(address.href + path);
        const overflows = await page
          .locator("html, .col-content")
          .evaluateAll((all) => all.some((box) => box.scrollWidth > box.clientWidth + 1));
        if (overflows) tooWide.push(path);
      }
      expect(tooWide).toEqual([]);
    });
  });
});
