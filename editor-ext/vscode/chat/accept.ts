// Accepting several hunks at once, for the chat, the page and the editor.

/** Accepts those that are no conflict, since the daemon would refuse the rest along with one. Returns how many are left. */
export async function acceptClean<Hunk extends { conflict: boolean }>(
  hunks: Hunk[],
  accept: (clean: Hunk[]) => Promise<void>,
): Promise<number> {
  const clean = hunks.filter(({ conflict }) => !conflict);
  if (clean.length > 0) await accept(clean);
  return hunks.length - clean.length;
}
