import { open } from "node:fs/promises";

export async function unlessMissing<Result>(
  operation: Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await operation;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}

/** Makes a new name in it durable. Windows cannot open a directory, and journals names by itself. */
export async function syncDirectory(path: string): Promise<void> {
  if (process.platform !== "win32") await syncToDisk(path);
}

export async function syncToDisk(path: string): Promise<void> {
  const file = await open(path);
  await file.sync().finally(() => file.close());
}
