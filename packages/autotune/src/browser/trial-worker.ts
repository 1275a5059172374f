/** The Web Worker in which the built-in kernels run. */
import { serveTrials } from "./serve-trials.js";

serveTrials();
