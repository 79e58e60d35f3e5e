import { useTaps } from "@dibs/client/react";
import { ChevronLeft, ChevronRight, FileText } from "lucide-react";
import { Link, useSearchParams } from "wouter";
import { TapBanners } from "@/entities/check/TapBanners";
import { useGroup } from "@/entities/group/context";
import { getGroupDate } from "@/entities/task/getGroupDate";
import { useTasks } from "@/entities/task/useTasks";
import { describeError } from "@/lib/errors/describeError";
import { useCommonMessages } from "@/lib/i18n/commonMessages";
import { getDateFormat } from "@/lib/i18n/format";
import { useLanguage } from "@/lib/i18n/language";
import { tapQueue } from "@/services/backend/clients";
import { useConnectivity } from "@/services/backend/useConnectivity";
import { useNow } from "@/services/backend/useNow";
import { Banner } from "@/ui/Banner";
import { Button } from "@/ui/Button";
import { ErrorBanner } from "@/ui/ErrorBanner";
import { Loading, Page, Section } from "@/ui/Page";
import { Calendar } from "./Calendar";
import { containsDate, getMonthRange, getMonthStart, isValidDate } from "./dates";
import { DayDetails } from "./DayDetails";
import { StateLegend } from "./EntryState";
import "./history.css";
import { useMessages } from "./messages";
import { TimePlot } from "./TimePlot";
import { useMonthHistory } from "./useMonthHistory";

/** The URL's `date` parameter is the selected day. The default is today. */
export default function TaskHistoryPage({ taskId }: { taskId: string }) {
  const messages = useMessages();
  const commonMessages = useCommonMessages();
  const language = useLanguage();
  const { group, format, paths } = useGroup();
  const now = useNow();
  const { isConnected } = useConnectivity();
  const today = getGroupDate(format, group.dayStartsAt, now);
  const [searchParams, setSearchParams] = useSearchParams();
  const requestedDate = searchParams.get("date") ?? "";
  const selectedDate = isValidDate(requestedDate) ? requestedDate : today;
  const selectDate = (date: string) => setSearchParams({ date }, { replace: true });
  const month = getMonthRange(selectedDate);
  const task = useTasks().value?.find(({ id }) => id === taskId);
  const { history, error, pending, retry } = useMonthHistory(taskId, task, month, now);
  const taps = useTaps(tapQueue).filter((tap) => tap.taskId === taskId);
  const markedEntries = history?.entries.filter(({ date }) => containsDate(month, date)) ?? [];
  const title = task?.title ?? history?.title ?? messages.history;
  const overline = [history?.subject, history?.deleted && messages.deleted].filter(Boolean).join(" · ");
  const editLink = task && (
    <Link className="button" to={paths.editTask(taskId)}>
      {messages.edit}
    </Link>
  );

  return (
    <Page
      title={title}
      overline={overline}
      back={{ to: paths.history, label: messages.history }}
      action={editLink}
    >
      <TapBanners taps={taps} now={now} />
      {history && (error || !isConnected) ? (
        <Banner
          tone="neutral"
          title={messages.lastFetchedAt(format.timeOrDateTime(history.serverTime, now))}
          actions={<Button onClick={retry}>{commonMessages.retry}</Button>}
        >
          {!!error && describeError(language, error)}
        </Banner>
      ) : (
        <ErrorBanner error={error} onRetry={retry} />
      )}
      <section className="card stack compact" aria-busy={pending}>
        <div className="row">
          <h2 className="grow" aria-live="polite">
            {getDateFormat(language).month(Date.parse(month.from))}
          </h2>
          <Button
            variant="icon"
            aria-label={messages.previousMonth}
            onClick={() => selectDate(getMonthStart(selectedDate, -1))}
          >
            <ChevronLeft />
          </Button>
          <Button
            variant="icon"
            aria-label={messages.nextMonth}
            busy={month.to > today}
            onClick={() => selectDate(getMonthStart(selectedDate, 1))}
          >
            <ChevronRight />
          </Button>
        </div>
        <Calendar
          range={month}
          entries={markedEntries}
          selection={{ date: selectedDate, onSelect: selectDate }}
        />
        <StateLegend entries={markedEntries} showCounts />
      </section>
      {!history && !error && <Loading />}
      {history && (
        <>
          <DayDetails
            taskId={taskId}
            title={title}
            history={history}
            date={selectedDate}
            today={today}
            now={now}
          />
          <Section title={messages.plotTitle}>
            <TimePlot range={month} entries={markedEntries} />
          </Section>
          <Link className="button" to={`${paths.report}?task=${taskId}`}>
            <FileText />
            {messages.reportLink}
          </Link>
        </>
      )}
    </Page>
  );
}
