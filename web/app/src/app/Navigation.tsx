import { Bell, CalendarDays, FileText, Sun, Users } from "lucide-react";
import { Link, useLocation } from "wouter";
import { useGroup } from "@/entities/group/context";
import { MAX_UNREAD, useUnreadCount } from "@/features/inbox/useUnreadCount";
import { useMessages } from "./messages";

const SECTIONS = [
  ["today", Sun],
  ["documents", FileText],
  ["history", CalendarDays],
  ["inbox", Bell],
  ["group", Users],
] as const;

export function Navigation() {
  const messages = useMessages();
  const { paths } = useGroup();
  const [path] = useLocation();
  const section =
    SECTIONS.find(([name]) => path.startsWith(paths[name]))?.[0] ?? (path === paths.settings ? "" : "today");
  const unread = useUnreadCount();
  return (
    <nav aria-label={messages.sections}>
      {SECTIONS.map(([name, Icon]) => (
        <Link key={name} to={paths[name]} aria-current={section === name ? "page" : undefined}>
          <Icon />
          {messages[name]}
          {name === "inbox" && unread > 0 && (
            <span className="unread-count">
              {unread > MAX_UNREAD ? `${String(MAX_UNREAD)}+` : unread}
              <span className="visually-hidden"> {messages.unread}</span>
            </span>
          )}
        </Link>
      ))}
    </nav>
  );
}
