import { type ReactNode, Suspense, useEffect, useRef } from "react";
import { Link, useLocation } from "wouter";
import { DemoBar } from "#edition";
import { TapMessages } from "@/entities/check/TapMessages";
import { useGroup } from "@/entities/group/context";
import { Avatar } from "@/ui/Avatar";
import { Brand } from "@/ui/OnboardingLayout";
import { Loading } from "@/ui/Page";
import { ConnectivityNotice } from "./ConnectivityNotice";
import { GroupSwitcher } from "./GroupSwitcher";
import { useMessages } from "./messages";
import { Navigation } from "./Navigation";
import "./shell.css";
import { UpdatePrompt } from "./UpdatePrompt";

export function AppShell({ children }: { children: ReactNode }) {
  const messages = useMessages();
  const { myName, paths } = useGroup();
  const [path] = useLocation();
  const main = useRef<HTMLElement>(null);
  const previousPath = useRef(path);
  // On navigation, reset the scroll position and focus as a page load would, for screen readers.
  useEffect(() => {
    if (previousPath.current === path) return;
    previousPath.current = path;
    scrollTo(0, 0);
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [path]);

  return (
    <div className="shell">
      <header>
        <a className="visually-hidden" href="#content">
          {messages.skipToContent}
        </a>
        <Brand />
        <GroupSwitcher />
        <Navigation />
        <Link className="profile-link" to={paths.settings}>
          <Avatar name={myName} />
          <span className="grow">
            <b>{myName}</b> <span className="muted">{messages.settings}</span>
          </span>
        </Link>
      </header>
      <main id="content" ref={main} tabIndex={-1}>
        <UpdatePrompt />
        <ConnectivityNotice />
        {/* Without `key`, the previous screen stays mounted, hidden, while the next one's chunk loads. */}
        <Suspense key={path} fallback={<Loading />}>
          {children}
        </Suspense>
        <TapMessages />
        <DemoBar />
      </main>
    </div>
  );
}
