import { byId, onClick, say } from '../dom.js';

/** Calls `open` with each file that is chosen, dropped or pasted. */
export function watchFiles(open: (file: File) => void): void {
  const input = byId<HTMLInputElement>('file');
  onClick('use-file', () => input.click());
  input.addEventListener('change', () => {
    if (input.files?.[0]) open(input.files[0]);
    input.value = '';
  });

  const receive = (transfer: DataTransfer | null): void => {
    if (transfer?.files[0]) open(transfer.files[0]);
    else say('source', 'That is a link or text, and this page opens only files. Save the picture, then open it here.');
  };
  document.addEventListener('paste', (event) => receive(event.clipboardData));
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    document.addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle('dropping', type === 'dragover');
      if (type === 'drop') receive(event.dataTransfer);
    });
  }
}
