import { getDocumentProxy } from 'unpdf';

export async function hasPages(bytes: Uint8Array): Promise<boolean> {
  try {
    const document = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
    return await document
      .getPage(1)
      .then(Boolean)
      .finally(() => document.loadingTask.destroy());
  } catch (error) {
    // The reader's own exceptions are about the file. Anything else is a fault of the gate.
    const { name } = error as Error;
    if (!name.endsWith('Exception')) throw error;
    return name === 'PasswordException';
  }
}
