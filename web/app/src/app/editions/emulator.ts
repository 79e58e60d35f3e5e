/** `#edition` in the emulator build. Its exports match those of `production.ts`. */
export { DemoBar } from "@/features/demo/DemoBar";
export { DemoPersonas } from "@/features/demo/DemoPersonas";
export { connectFirebase } from "@/features/demo/emulator";
