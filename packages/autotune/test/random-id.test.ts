import { expect, test } from "vitest";
import { z } from "zod";
import { randomId } from "../src/random-id.js";

test("a job's id is a fresh UUID, as the queue's workers demand", () => {
  expect(z.uuid().parse(randomId())).not.toBe(randomId());
});
