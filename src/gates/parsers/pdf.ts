import { getDocumentProxy } from 'unpdf';

export async function hasPages(bytes: Uint8Array): Promise<boolean> {
  try {
    const document = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
    return await document
      .getPage(1)
      .then(Boolean)
      .finally(() => document.loadingTask.destroy());
  } catch (error) {
    return (error as Error).name === 'PasswordException';
  }
}
