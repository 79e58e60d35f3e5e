export * from "./checks/react.js";
export * from "./editing/react.js";
export * from "./transport/react.js";
