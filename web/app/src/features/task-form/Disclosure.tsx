import { type ReactNode, useState } from "react";

interface Props {
  title: string;
  /** True if the section has a non-default value. It is read on mount only. */
  initiallyOpen: boolean;
  children: ReactNode;
}

/** A collapsible section of the form. */
export function Disclosure({ title, initiallyOpen, children }: Props) {
  const [open] = useState(initiallyOpen);
  return (
    <details className="disclosure" open={open}>
      <summary>{title}</summary>
      <div className="stack">{children}</div>
    </details>
  );
}
