import type { Task } from "@dibs/client";
import { useState } from "react";
import { useGroup } from "@/entities/group/context";
import { getTaskLabel } from "@/entities/task/getTaskLabel";
import { useTasks } from "@/entities/task/useTasks";
import { addDays } from "@/lib/time";
import { useAction } from "@/lib/useAction";
import { useAccount } from "@/services/backend/account";
import type { WithId } from "@/services/firestore/hooks";
import { Banner } from "@/ui/Banner";
import { Button } from "@/ui/Button";
import { ConfirmButton } from "@/ui/ConfirmDialog";
import { Dialog } from "@/ui/Dialog";
import { ErrorBanner } from "@/ui/ErrorBanner";
import { Input } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { RadioGroup } from "@/ui/OptionGroup";
import type { Card } from "./cards";
import { listTaskLabels } from "./labels";
import { useMessages } from "./messages";

type Scope = "task" | "subject" | "all";

const DEFAULT_PAUSE_DAYS = 7;

/** Pauses one task, those of its subject, or all, from today or from a later date. */
export function PauseDialog({ card, onClose }: { card: Card; onClose: () => void }) {
  const messages = useMessages();
  const { call } = useAccount();
  const { group, format } = useGroup();
  const { task, agenda, now, today = format.date(now) } = card;
  const tasks = useTasks().value ?? [];
  const plannedFrom = agenda?.pause && now < agenda.pause.start ? task.pausedFrom : undefined;
  const [scope, setScope] = useState<Scope>("task");
  const [from, setFrom] = useState(plannedFrom ?? today);
  const hasPause = ({ pausedUntil }: Task) => !!pausedUntil && pausedUntil > today;
  const [until, setUntil] = useState(
    (hasPause(task) && task.pausedUntil) || addDays(today, DEFAULT_PAUSE_DAYS),
  );
  const tasksInScope = tasks.filter(
    ({ id, subject }) => scope === "all" || (scope === "subject" ? subject === task.subject : id === task.id),
  );
  const sharesPause = (other: Task) =>
    other.pausedUntil === task.pausedUntil && (other.pausedFrom ?? null) === (task.pausedFrom ?? null);
  // A task has one pause, so replacing a different one would resume that task early.
  const excludedTasks = tasksInScope.filter((other) => hasPause(other) && !sharesPause(other));
  const taskIds = tasksInScope.filter((other) => !excludedTasks.includes(other)).map(({ id }) => id);
  const pausedTasks = tasksInScope.filter((other) => hasPause(other) && sharesPause(other));
  const scopeOptions: [Scope, string][] = [
    ["task", messages.pauseTask],
    ["all", messages.pauseAll],
  ];
  if (task.subject) scopeOptions.splice(1, 0, ["subject", messages.pauseSubject(task.subject)]);
  const submitPause = () =>
    call("pauseTasks", { groupId: group.id, taskIds, until, ...(from > today && { from }) }).then(onClose);

  return (
    <Dialog title={getTaskLabel(task)} onClose={onClose}>
      <Form
        submitLabel={messages.pause}
        onSubmit={submitPause}
        secondaryAction={
          plannedFrom && (
            <ResumeButton
              taskIds={pausedTasks.map(({ id }) => id)}
              label={messages.cancelPause}
              onResumed={onClose}
            />
          )
        }
      >
        {tasks.length > 1 && (
          <RadioGroup label={messages.pauseScope} options={scopeOptions} value={scope} onChange={setScope} />
        )}
        <Input
          label={messages.pauseFrom}
          name="from"
          type="date"
          required
          min={today}
          value={from}
          onChange={setFrom}
        />
        <Input
          label={messages.resumeOn}
          name="until"
          type="date"
          required
          validationError={!!until && until <= from && messages.resumeTooEarly}
          value={until}
          onChange={setUntil}
        />
        {pausedTasks.length > 0 && (
          <Banner tone="warn" title={messages.pauseReplaced}>
            {listTaskLabels(pausedTasks)}
          </Banner>
        )}
        {excludedTasks.length > 0 && (
          <Banner tone="info" title={messages.pauseKept}>
            {listTaskLabels(excludedTasks)}
          </Banner>
        )}
      </Form>
    </Dialog>
  );
}

/** Ends the current or planned pause of each task. */
export function ResumeButton({
  taskIds,
  label,
  onResumed,
}: {
  taskIds: string[];
  label: string;
  onResumed?: () => void;
}) {
  const { call } = useAccount();
  const groupId = useGroup().group.id;
  const resumeAction = useAction(() => call("pauseTasks", { groupId, taskIds, until: "" }).then(onResumed));
  return (
    <>
      <Button busy={resumeAction.busy} onClick={() => resumeAction.run()}>
        {label}
      </Button>
      <ErrorBanner error={resumeAction.error} />
    </>
  );
}

/** Resumes several tasks, after a confirmation that names them: some may be paused for another reason. */
export function ResumeAllButton({ tasks }: { tasks: WithId<Task>[] }) {
  const messages = useMessages();
  const { call } = useAccount();
  const groupId = useGroup().group.id;
  const resumeTasks = () => call("pauseTasks", { groupId, taskIds: tasks.map(({ id }) => id), until: "" });
  return (
    <ConfirmButton
      title={messages.resumeAll}
      body={listTaskLabels(tasks)}
      confirmLabel={messages.resume}
      onConfirm={resumeTasks}
    >
      {messages.resumeAll}
    </ConfirmButton>
  );
}
