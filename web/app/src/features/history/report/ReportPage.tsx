import { MAX_HISTORY_DAYS } from "@dibs/client";
import { Download, Printer } from "lucide-react";
import { useSearchParams } from "wouter";
import { useGroup } from "@/entities/group/context";
import { getGroupDate } from "@/entities/task/getGroupDate";
import { getTaskLabel } from "@/entities/task/getTaskLabel";
import { listSubjects } from "@/entities/task/useTasks";
import { countDays, type DateRange, isValidDate } from "@/features/history/dates";
import { downloadCsv, fetchHistory } from "@/features/history/fetchHistory";
import "@/features/history/history.css";
import { useMessages } from "@/features/history/messages";
import { type ListedTask, useAllTasks } from "@/features/history/useAllTasks";
import { getDateFormat } from "@/lib/i18n/format";
import { useLanguage } from "@/lib/i18n/language";
import { addDays } from "@/lib/time";
import { useAction } from "@/lib/useAction";
import { useAsyncResult } from "@/lib/useAsyncResult";
import { useAccount } from "@/services/backend/account";
import { connection } from "@/services/backend/clients";
import { Button } from "@/ui/Button";
import { ErrorBanner } from "@/ui/ErrorBanner";
import { Input, Select } from "@/ui/Field";
import { Loading, Page } from "@/ui/Page";
import { useReportMessages } from "./messages";
import "./report.css";
import { TaskReport } from "./TaskReport";

const DEFAULT_DAY_COUNT = 90;
const DEBOUNCE_MS = 200;

/** What a report covers: one task, or every task of one subject. */
interface Scope {
  /** The URL parameter that selects this scope. */
  parameter: [name: "task" | "subject", value: string];
  label: string;
  name: string;
  tasks: ListedTask[];
}

/** The URL's parameters are `task` or `subject`, `from` and `to`. */
export default function ReportPage() {
  const messages = useReportMessages();
  const historyMessages = useMessages();
  const { group, format, paths } = useGroup();
  const tasks = useAllTasks();
  const [searchParams, setSearchParams] = useSearchParams();
  const today = getGroupDate(format, group.dayStartsAt, connection.now());
  const range = {
    from: searchParams.get("from") ?? addDays(today, 1 - DEFAULT_DAY_COUNT),
    to: searchParams.get("to") ?? today,
  };
  const scopes: Scope[] = [
    ...listSubjects(tasks ?? []).map((subject): Scope => ({
      parameter: ["subject", subject],
      label: messages.allTasksOf(subject),
      name: subject,
      tasks: tasks?.filter((task) => task.subject === subject) ?? [],
    })),
    ...(tasks ?? []).map((task): Scope => ({
      parameter: ["task", task.id],
      label: getTaskLabel(task) + ("deletedAt" in task ? ` (${historyMessages.deleted})` : ""),
      name: getTaskLabel(task),
      tasks: [task],
    })),
  ];
  const scope = scopes.find(({ parameter: [name, value] }) => searchParams.get(name) === value);
  const getOptionValue = ({ parameter }: Scope) => parameter.join(":");
  const updateUrl = (newScope: Scope | undefined, newRange: DateRange) =>
    setSearchParams([...(newScope ? [newScope.parameter] : []), ...Object.entries(newRange)], {
      replace: true,
    });
  const rangeError =
    !isValidDate(range.from) || !isValidDate(range.to)
      ? messages.incompleteRange
      : range.to < range.from
        ? messages.reversedRange
        : countDays(range) > MAX_HISTORY_DAYS && messages.rangeTooLong;

  return (
    <div className="report-page">
      <Page title={messages.title} back={{ to: paths.history, label: historyMessages.history }}>
        <div className="card stack">
          <Select
            label={messages.scope}
            options={[
              ...(scope ? [] : [["", messages.chooseScope] as [string, string]]),
              ...scopes.map((option): [string, string] => [getOptionValue(option), option.label]),
            ]}
            value={scope ? getOptionValue(scope) : ""}
            onChange={(value) =>
              updateUrl(
                scopes.find((option) => getOptionValue(option) === value),
                range,
              )
            }
          />
          <div className="field-grid">
            {(["from", "to"] as const).map((name) => (
              <Input
                key={name}
                label={historyMessages[name]}
                type="date"
                max={today}
                value={range[name]}
                onChange={(date) => updateUrl(scope, { ...range, [name]: date })}
              />
            ))}
          </div>
          {rangeError && (
            <p className="field-error" role="alert">
              {rangeError}
            </p>
          )}
        </div>
        {scope && !rangeError && <Report scope={scope} range={range} />}
      </Page>
    </div>
  );
}

function Report({ scope, range }: { scope: Scope; range: DateRange }) {
  const messages = useReportMessages();
  const historyMessages = useMessages();
  const { fullDate } = getDateFormat(useLanguage());
  const { call } = useAccount();
  const { group, format } = useGroup();
  const taskVersions = scope.tasks.map((task) => [task.id, "changeId" in task && task.changeId]);
  const reportKey = JSON.stringify([scope.parameter, range]);
  const { value, error, pending, retry } = useAsyncResult(
    `${reportKey} ${taskVersions.join()}`,
    async () => ({
      reportKey,
      sections: await Promise.all(
        scope.tasks.map(async (task) => ({ task, history: await fetchHistory(call, task.id, range) })),
      ),
    }),
    DEBOUNCE_MS,
  );
  const [parameterName, parameterValue] = scope.parameter;
  const downloadAction = useAction(() =>
    downloadCsv(call, scope.name, {
      groupId: group.id,
      rows: "periods",
      [parameterName === "task" ? "taskId" : "subject"]: parameterValue,
      ...range,
    }),
  );
  if (value?.reportKey !== reportKey)
    return pending ? <Loading /> : <ErrorBanner error={error} onRetry={retry} />;
  const fetchedAt = value.sections[0]?.history.serverTime ?? 0;

  return (
    <>
      <div className="row">
        <Button variant="primary" onClick={() => print()}>
          <Printer />
          {messages.print}
        </Button>
        <Button busy={downloadAction.busy} onClick={() => downloadAction.run()}>
          <Download />
          {historyMessages.exportSubmit}
        </Button>
      </div>
      <ErrorBanner error={downloadAction.error} />
      <article className="report card" aria-busy={pending}>
        <header>
          <h2>{scope.name}</h2>
          <p>{`${fullDate(Date.parse(range.from))} – ${fullDate(Date.parse(range.to))}`}</p>
          <p className="muted">
            {messages.provenance(
              group.name,
              `${format.fullDate(fetchedAt)} ${format.time(fetchedAt)}`,
              format.zoneName(fetchedAt),
            )}
          </p>
        </header>
        {value.sections.map(({ task, history }) => (
          <TaskReport key={task.id} history={history} range={range} showTitle={parameterName === "subject"} />
        ))}
        <p className="muted">{messages.definitions}</p>
      </article>
    </>
  );
}
