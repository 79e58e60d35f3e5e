export * from "./checks/index.js";
export * from "./editing/index.js";
export * from "./generated.js";
export * from "./push/index.js";
export { DibsError } from "./shared/errors.js";
export { eraseStoredData } from "./storage/erase.js";
export { Connection } from "./transport/connection.js";
export type { Args, AuthSource, CallOptions, ConnectionOptions, Result } from "./transport/connection.js";
export { createHttpTransport, type Transport, type TransportRequest } from "./transport/transport.js";
