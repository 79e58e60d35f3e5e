import type { ReactNode } from "react";

export function Brand() {
  return (
    <p className="brand">
      <img src="/icon.svg" alt="" width={36} height={36} />
      Dibs
    </p>
  );
}

/** The layout of screens that have no current group. */
export function OnboardingLayout({ children }: { children: ReactNode }) {
  return (
    <main className="onboarding-layout stack">
      <Brand />
      {children}
    </main>
  );
}
