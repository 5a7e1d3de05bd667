/** The page's state, which is mirrored in its address so that the link restores it. */
export const link = new URLSearchParams(location.search);

let timer: number | undefined;

export function remember(key: string, value: string | null): void {
  if (value === null) link.delete(key);
  else link.set(key, value);
  // Browsers limit how often the address may change.
  timer ??= window.setTimeout(() => {
    timer = undefined;
    history.replaceState(null, '', `?${link}`.replaceAll('%2C', ','));
  }, 400);
}
