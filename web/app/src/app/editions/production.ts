/** `#edition` in the production build, which contains no demo or emulator code. */
export { connectFirebase } from "@/services/backend/production";

export const DemoPersonas = (): null => null;
export const DemoBar = (): null => null;
