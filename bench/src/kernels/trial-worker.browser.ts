/** The Web Worker in which a page's trials run. */
import { serveTrials } from "@kernelpick/autotune/browser";

serveTrials();
