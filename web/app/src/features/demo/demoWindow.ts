/** A demo window keeps its sign-in in session storage, so that two windows can use different accounts. */
const STORAGE_KEY = "dibs.demo";

export type Persona = "dad" | "mom";

export function getRequestedPersona(): Persona | undefined {
  const persona = new URLSearchParams(location.search).get("demo");
  return persona === "dad" || persona === "mom" ? persona : undefined;
}

export const isDemoWindow = (): boolean =>
  sessionStorage.getItem(STORAGE_KEY) !== null || getRequestedPersona() !== undefined;

export const markDemoWindow = (): void => sessionStorage.setItem(STORAGE_KEY, "on");

export const unmarkDemoWindow = (): void => sessionStorage.removeItem(STORAGE_KEY);

export const isPersonaEmail = (email: string | null): boolean => !!email?.endsWith("@demo.example");
