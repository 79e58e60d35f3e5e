import type { ReactNode } from "react";

export type Tone = "info" | "warn" | "success" | "danger" | "neutral";

interface Props {
  tone: Tone;
  title: string;
  children?: ReactNode;
  actions?: ReactNode;
}

/** A live region: screen readers announce it when it appears. It never takes the focus. */
export function Banner({ tone, title, children, actions }: Props) {
  return (
    <div className={`banner tone-${tone}`}>
      <div role={tone === "warn" || tone === "danger" ? "alert" : "status"}>
        <strong>{title}</strong>
        {children && <p>{children}</p>}
      </div>
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}
