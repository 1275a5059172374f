import { once } from "node:events";
import { createReadStream } from "node:fs";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";

/** What one address answers with. */
export type Resource = { readonly type: string } & ({ path: string } | { text: string });

const headers = {
  "Cache-Control": "no-cache",
  "X-Content-Type-Options": "nosniff",
  // Unlike the page's own policy, this one binds its workers too. Kernels and charts are compiled.
  "Content-Security-Policy":
    "default-src 'self'; script-src 'self' blob: 'unsafe-eval'; style-src 'self' 'unsafe-inline'; img-src data:",
  // An isolated page gets a finer clock, and no other site can embed the workload.
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
  "Cross-Origin-Resource-Policy": "same-origin",
};

/** Serves the listed resources on loopback. An address is looked up, and never made into a path. */
export async function listen(
  resources: ReadonlyMap<string, Resource>,
  port: number,
): Promise<Server> {
  const server = createServer((request, response) => {
    respond(resources, request, response).catch(() => response.destroy());
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return server;
}

async function respond(
  resources: ReadonlyMap<string, Resource>,
  { method, url = "", headers: { host = "" } }: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const refuse = (status: number, text: string): void => {
    response
      .writeHead(status, { ...headers, "Content-Type": "text/plain", Allow: "GET, HEAD" })
      .end(`${text}\n`);
  };
  // Another site could point its own name at this machine, and so read the workload.
  if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(host))
    return refuse(403, "Use localhost or 127.0.0.1.");
  if (method !== "GET" && method !== "HEAD") return refuse(405, "This server takes nothing in.");
  const resource = resources.get(url.replace(/\?.*/, ""));
  if (!resource) return refuse(404, "Only the page and the workload are served.");
  response.writeHead(200, { ...headers, "Content-Type": resource.type });
  await pipeline("text" in resource ? [resource.text] : createReadStream(resource.path), response);
}
