import { type CreateTask, MAX_NAME_CHARACTERS, type Task } from "@dibs/client";
import { useId, useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { useGroup } from "@/entities/group/context";
import { getGroupDate } from "@/entities/task/getGroupDate";
import { listSubjects, useTasks } from "@/entities/task/useTasks";
import { useCommonMessages } from "@/lib/i18n/commonMessages";
import { useLanguage } from "@/lib/i18n/language";
import { useFormState } from "@/lib/useFormState";
import { useIdempotentCreate } from "@/lib/useIdempotentCreate";
import { useAccount } from "@/services/backend/account";
import { connection } from "@/services/backend/clients";
import type { WithId } from "@/services/firestore/hooks";
import { requestPushIfUndecided } from "@/services/push/device";
import { ConfirmButton } from "@/ui/ConfirmDialog";
import { Input, NameInput, Toggle } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { RadioGroup } from "@/ui/OptionGroup";
import { CareFields } from "./CareFields";
import { getFormValues } from "./formValues";
import { localizeTaskError } from "./localizeTaskError";
import { useMessages } from "./messages";
import { type PresetName, PRESETS } from "./presets";
import { ScheduleFields } from "./ScheduleFields";
import { SchedulePreview } from "./SchedulePreview";
import "./task-form.css";
import { buildTaskChanges, buildTaskSettings } from "./taskArguments";

const normalizeSubject = (subject: string) => subject.trim().normalize().toLowerCase();

export function TaskForm({ task }: { task: WithId<Task> | undefined }) {
  const messages = useMessages();
  const commonMessages = useCommonMessages();
  const account = useAccount();
  const language = useLanguage();
  const { group, format, paths } = useGroup();
  const today = getGroupDate(format, group.dayStartsAt, connection.now());
  const form = useFormState(getFormValues(task, today));
  const [presetName, setPresetName] = useState<PresetName | "">("");
  const subjects = listSubjects(useTasks().value?.filter(({ id }) => id !== task?.id) ?? []);
  const subjectListId = useId();
  const { edits, bindField } = form;
  // Reuse the spelling of a known subject, so that "coco" and "Coco" are one pet.
  const knownSubject = subjects.find(
    (subject) => normalizeSubject(subject) === normalizeSubject(form.values.subject),
  );
  const values = { ...form.values, subject: knownSubject ?? form.values.subject };
  const { call } = account;

  const createOnce = useIdempotentCreate({
    create: (args: CreateTask) => call("createTask", args),
    // `updateTask` keeps an omitted `startDate`, so a cleared one is sent as today.
    update: ({ taskId }) =>
      call("updateTask", {
        ...buildTaskSettings(edits.startDate === "" ? { ...values, startDate: today } : values),
        taskId,
      }),
  });
  const navigateToToday = () => navigate(paths.today);
  const saveTask = async () => {
    if (edits.remindAt || edits.slots?.length) requestPushIfUndecided(account, language);
    try {
      if (task) await call("updateTask", { ...buildTaskChanges(values, edits), taskId: task.id });
      else await createOnce({ ...buildTaskSettings(values), groupId: group.id });
    } catch (error) {
      throw localizeTaskError(error, values, messages);
    }
    navigateToToday();
  };
  const applyPreset = (name: PresetName | "") => {
    if (!name) return;
    const isTitleCustom =
      values.title !== (presetName && messages.presetTitles[presetName]) && !!values.title;
    form.edit({ ...PRESETS[name], ...(!isTitleCustom && { title: messages.presetTitles[name] }) });
    setPresetName(name);
  };

  return (
    <>
      <Form submitLabel={task ? commonMessages.save : messages.create} onSubmit={saveTask}>
        <div className="card stack task-form">
          {!task && (
            <RadioGroup
              label={messages.preset}
              options={Object.entries(messages.presets) as [PresetName, string][]}
              value={presetName}
              onChange={applyPreset}
            />
          )}
          <NameInput label={messages.title} placeholder={messages.titleExample} {...bindField("title")} />
          <Input
            label={messages.subject}
            placeholder={messages.subjectExample}
            maxLength={MAX_NAME_CHARACTERS}
            autoComplete="off"
            list={subjectListId}
            {...bindField("subject")}
          />
          <datalist id={subjectListId}>
            {subjects.map((subject) => (
              <option key={subject} value={subject} />
            ))}
          </datalist>
          {/* The key makes a preset expand the sections that it fills in. */}
          <ScheduleFields key={presetName} form={form} isNewTask={!task} />
          <SchedulePreview values={values} task={task} />
        </div>
        <div className="card stack compact task-form">
          {values.repeat !== "as_needed" && (
            <Toggle
              label={messages.urgent}
              hint={messages.urgentHint}
              checked={values.urgent}
              onChange={bindField("urgent").onChange}
            />
          )}
          <CareFields form={form} today={today} />
        </div>
      </Form>
      {task && (
        <div className="row">
          <ConfirmButton
            variant="danger"
            title={messages.deleteTitle(task.title)}
            body={messages.deleteBody}
            confirmLabel={commonMessages.delete}
            onConfirm={() => call("deleteTask", { taskId: task.id }).then(navigateToToday)}
          >
            {commonMessages.delete}
          </ConfirmButton>
        </div>
      )}
    </>
  );
}
