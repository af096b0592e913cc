/** A module and all that it imports, as the text of one script. vite.config.ts makes it. */
declare module '*?bundled' {
  const code: string;
  export default code;
}
