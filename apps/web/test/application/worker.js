import { serveTrials } from "@kernelpick/autotune/browser";
import { spin } from "./spin.js";

// Stands in for a browser without timestamps.
const { has } = GPUSupportedFeatures.prototype;
GPUSupportedFeatures.prototype.has = function (name) {
  return name !== "timestamp-query" && has.call(this, name);
};

serveTrials([spin]);
