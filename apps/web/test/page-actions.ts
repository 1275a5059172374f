import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect } from "vitest";

export const button = (page: Page, name: string) => page.getByRole("button", { name });

/** Tunes until some trials are in, and stops. The budget is far more than even a busy machine needs. */
export async function tuneBriefly(page: Page, start: string, backend: string) {
  await page.getByLabel("Device").selectOption(backend);
  await page.getByLabel("Budget").selectOption("10 minutes");
  await button(page, start).click();
  await page
    .getByText(/· ([3-9]|\d\d+) trials ·/)
    .or(page.getByRole("alert"))
    .waitFor();
  expect(await page.getByRole("alert").allTextContents()).toEqual([]);
  expect(await page.locator("figure svg").count()).toBe(1);
  await button(page, "Stop").click();
  await page.getByText("This browser has kept").waitFor();
}

export async function download(page: Page, name: string, folder: string) {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  const path = join(folder, file.suggestedFilename());
  await file.saveAs(path);
  return path;
}

export const trialsIn = (path: string) =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
