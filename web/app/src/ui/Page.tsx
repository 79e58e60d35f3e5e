import { ChevronLeft, type LucideIcon } from "lucide-react";
import { createContext, type ReactNode, use, useEffect } from "react";
import { Link } from "wouter";
import { useCommonMessages } from "@/lib/i18n/commonMessages";

interface Props {
  title: string;
  overline?: string;
  back?: { to: string; label: string };
  action?: ReactNode;
  children: ReactNode;
}

export function Page({ title, overline, back, action, children }: Props) {
  useEffect(() => {
    document.title = `${title} · Dibs`;
  }, [title]);
  return (
    <div className="stack">
      {back && (
        <Link className="button subtle back-link" to={back.to}>
          <ChevronLeft />
          {back.label}
        </Link>
      )}
      <div className="page-header">
        <div className="grow">
          {overline && <p className="muted">{overline}</p>}
          <h1>{title}</h1>
        </div>
        {action}
      </div>
      {children}
    </div>
  );
}

export function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="card stack" aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export function EmptyState(props: { icon: LucideIcon; title: string; body: string; children?: ReactNode }) {
  return (
    <div className="empty-state stack">
      <span className="round-icon">
        <props.icon />
      </span>
      <h2>{props.title}</h2>
      <p>{props.body}</p>
      {props.children && <div className="row">{props.children}</div>}
    </div>
  );
}

/** True while the server is unreachable, when nothing that is loading can arrive. */
export const IsDisconnectedContext = createContext(false);

export function Loading() {
  const { loading, notCached } = useCommonMessages();
  return (
    <p className="loading" role="status">
      {use(IsDisconnectedContext) ? notCached : loading}
    </p>
  );
}
