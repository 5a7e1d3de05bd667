const status = document.getElementById('status')!;
status.addEventListener('click', () => showStatus(''));

export function showStatus(message: string): void {
  status.textContent = message;
  status.className = '';
}

export function showError(error: unknown): void {
  console.error(error);
  status.textContent = error instanceof Error ? error.message : String(error);
  status.className = 'error';
}

/** Hides a progress message, but not an error. */
export function clearProgress(): void {
  if (!status.className) showStatus('');
}
