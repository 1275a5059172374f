/** Things that hold device memory, freed together. */
export class Resources {
  readonly #held: { dispose(): void }[] = [];

  hold<Resource extends { dispose(): void }>(resource: Resource): Resource {
    this.#held.push(resource);
    return resource;
  }

  dispose(): void {
    for (const resource of this.#held.splice(0).reverse()) resource.dispose();
  }
}

/** Runs `work`, and then frees what it held, however it ended. */
export async function withResources<Result>(
  work: (resources: Resources) => Promise<Result>,
): Promise<Result> {
  const resources = new Resources();
  try {
    return await work(resources);
  } finally {
    resources.dispose();
  }
}
