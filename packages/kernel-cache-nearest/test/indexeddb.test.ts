import "fake-indexeddb/auto";
import { openIndexedDbStore } from "@kernelpick/kernel-cache-nearest/indexeddb";
import { deleteDB, openDB } from "idb";
import { expect, test } from "vitest";
import { fixtureTrials, ids, trial } from "./trials.js";

test("two tabs share a store, which outlives both", async () => {
  const tabs = await Promise.all([openIndexedDbStore(), openIndexedDbStore()]);
  await Promise.all(tabs.map((tab, index) => tab.add([trial(index), trial("both")])));
  await Promise.all(tabs.map((tab) => tab.close()));
  expect(await ids(await openIndexedDbStore())).toEqual(["0", "1", "both"]);
});

test("a database of format 1 opens whole", async () => {
  const database = await openDB("format-1", 1, {
    upgrade(created) {
      const trials = created.createObjectStore("trials", { keyPath: "trial.id" });
      trials.createIndex("problem", "trial.problem");
      trials.createIndex("identity", "identity");
      trials.createIndex("description", "description");
    },
  });
  for (const trial of fixtureTrials) {
    const { backend, vendor, architecture, name, driver, compiler } = trial.device;
    const identity = JSON.stringify([backend, vendor, architecture, name, driver, compiler]);
    await database.add("trials", { trial, identity, description: JSON.stringify(trial.device) });
  }
  database.close();
  const store = await openIndexedDbStore("format-1");
  expect(await store.find()).toEqual(fixtureTrials);
  expect(await ids(store, { device: trial(0).device })).toEqual(["first", "third"]);
});

test.each([
  [2, "upgrade kernelpick"],
  [1, "not a kernelpick store"],
])("another database of version %i is refused untouched", async (version, message) => {
  const name = `other-${version}`;
  const other = await openDB(name, version, {
    upgrade: (created) => created.createObjectStore("notes"),
  });
  await expect(openIndexedDbStore(name)).rejects.toThrow(message);
  other.close();
  const after = await openDB(name);
  expect([after.version, ...after.objectStoreNames]).toEqual([version, "notes"]);
});

test("an open store gives way when the user clears it", async () => {
  const store = await openIndexedDbStore("cleared");
  await deleteDB("cleared");
  await expect(store.stats()).rejects.toThrow("closed");
});
