import type { Act } from "@dibs/client";
import { CalendarDays, Download, FileText } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { useGroup } from "@/entities/group/context";
import { getTaskLabel } from "@/entities/task/getTaskLabel";
import { useCommonMessages } from "@/lib/i18n/commonMessages";
import { usePagedQuery } from "@/services/firestore/usePagedQuery";
import { Button } from "@/ui/Button";
import { EmptyState, Loading, Page } from "@/ui/Page";
import { ActivityFeed } from "./ActivityFeed";
import { ExportDialog } from "./ExportDialog";
import "./history.css";
import { useMessages } from "./messages";
import queries from "./queries.json";
import { useAllTasks } from "./useAllTasks";

export default function HistoryPage() {
  const messages = useMessages();
  const commonMessages = useCommonMessages();
  const { rows, loadMore } = usePagedQuery<Act>(queries.acts, { values: [useGroup().group.id] });
  const [exporting, setExporting] = useState(false);
  const action = !!rows?.length && (
    <Button onClick={() => setExporting(true)}>
      <Download />
      {messages.export}
    </Button>
  );

  return (
    <Page title={messages.history} action={action}>
      <TaskLinks />
      {!rows && <Loading />}
      {rows?.length === 0 && (
        <EmptyState icon={CalendarDays} title={messages.emptyTitle} body={messages.emptyBody} />
      )}
      {!!rows?.length && <ActivityFeed acts={rows} />}
      {loadMore && <Button onClick={loadMore}>{commonMessages.showMore}</Button>}
      {exporting && <ExportDialog onClose={() => setExporting(false)} />}
    </Page>
  );
}

function TaskLinks() {
  const messages = useMessages();
  const { paths } = useGroup();
  const tasks = useAllTasks();
  if (!tasks?.length) return null;
  return (
    <>
      <ul className="task-links" aria-label={messages.taskLinksLabel}>
        {tasks.map((task) => (
          <li key={task.id}>
            <Link className="button" to={paths.taskHistory(task.id)}>
              <CalendarDays />
              {getTaskLabel(task)}
              {"deletedAt" in task && <span className="badge tone-neutral">{messages.deleted}</span>}
            </Link>
          </li>
        ))}
      </ul>
      <Link className="button" to={paths.report}>
        <FileText />
        {messages.reportLink}
      </Link>
    </>
  );
}
