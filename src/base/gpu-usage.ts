// The spec's flag values. Node has no GPU* globals, and importing must read none.
export const MAP_READ = 1;
export const MAP_WRITE = 2;
export const COPY_SRC = 4;
export const COPY_DST = 8;
export const UNIFORM = 64;
export const STORAGE = 128;
export const QUERY_RESOLVE = 512;

export const TEXTURE_COPY_DST = 2;
export const TEXTURE_BINDING = 4;
export const RENDER_ATTACHMENT = 16;

export const COMPUTE_STAGE = 4;
