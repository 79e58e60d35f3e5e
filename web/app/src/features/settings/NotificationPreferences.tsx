import {
  DEFAULT_SETTINGS,
  type NoticeKind,
  type NotificationSettings,
  type UpdateNotificationSettings,
} from "@dibs/client";
import { useCommonMessages } from "@/lib/i18n/commonMessages";
import { useFormState } from "@/lib/useFormState";
import { useAccount } from "@/services/backend/account";
import { useConnectivity } from "@/services/backend/useConnectivity";
import { useNotificationSettings } from "@/services/push/usePushState";
import { Button } from "@/ui/Button";
import { ErrorBanner } from "@/ui/ErrorBanner";
import { Input, Toggle } from "@/ui/Field";
import { Loading, Section } from "@/ui/Page";
import { TimeZoneSelect } from "@/ui/TimeZoneSelect";
import { useMessages } from "./messages";
import "./settings.css";
import { useAutoSave } from "./useAutoSave";

const NO_QUIET_HOURS = { from: "00:00", to: "00:00" };
// A time input reports each keystroke, and an intermediate value could release held pushes.
const TIME_INPUT_DELAY_MS = 1_000;

export function NotificationPreferences() {
  const messages = useMessages();
  const { value } = useNotificationSettings();
  const { isConnected } = useConnectivity();
  const placeholder = isConnected ? <Loading /> : <p className="muted">{messages.notCached}</p>;
  return (
    <Section title={messages.notifications}>
      {value === undefined ? placeholder : <PreferenceFields stored={value ?? {}} />}
    </Section>
  );
}

function PreferenceFields({ stored }: { stored: Partial<NotificationSettings> }) {
  const messages = useMessages();
  const commonMessages = useCommonMessages();
  const { call } = useAccount();
  const { isConnected } = useConnectivity();
  const { saveChanges, status, error } = useAutoSave<UpdateNotificationSettings>((changes) =>
    call("updateNotificationSettings", changes),
  );
  const storedHours = stored.quietHours ?? DEFAULT_SETTINGS.quietHours;
  const { values, edit } = useFormState({
    hasQuietHours: storedHours.from !== storedHours.to,
    ...(storedHours.from === storedHours.to ? DEFAULT_SETTINGS.quietHours : storedHours),
    timeZone: stored.timeZone ?? "",
    mutedKinds: stored.mutedKinds ?? [],
  });
  const isValidRange = ({ from, to }: typeof values) => !!from && !!to && from !== to;

  const changeQuietHours = (changes: Partial<typeof values>, delayMs?: number) => {
    const next = { ...values, ...changes };
    edit(changes);
    if (!next.hasQuietHours) saveChanges({ quietHours: NO_QUIET_HOURS });
    else if (isValidRange(next)) saveChanges({ quietHours: { from: next.from, to: next.to } }, delayMs);
  };
  const changeSetting = (changes: { timeZone: string } | { mutedKinds: NoticeKind[] }) => {
    edit(changes);
    saveChanges(changes);
  };
  const hasRangeError = values.hasQuietHours && !isValidRange(values);

  return (
    <>
      <p className="muted">{isConnected ? messages.intro : messages.readOnly}</p>
      <fieldset className="field stack" disabled={!isConnected}>
        <Toggle
          label={messages.quietHours}
          hint={messages.quietHoursHint}
          checked={values.hasQuietHours}
          onChange={(hasQuietHours) => changeQuietHours({ hasQuietHours })}
        />
        {values.hasQuietHours && (
          <>
            <div className="field-grid">
              {(["from", "to"] as const).map((name) => (
                <Input
                  key={name}
                  label={messages[name]}
                  type="time"
                  value={values[name]}
                  aria-invalid={hasRangeError}
                  onChange={(time) => changeQuietHours({ [name]: time }, TIME_INPUT_DELAY_MS)}
                />
              ))}
            </div>
            {hasRangeError && (
              <p className="field-error" role="alert">
                {messages.invalidRange}
              </p>
            )}
            <TimeZoneSelect
              label={messages.timeZone}
              emptyLabel={messages.groupTimeZone}
              value={values.timeZone}
              onChange={(timeZone) => changeSetting({ timeZone })}
            />
          </>
        )}
        <fieldset className="field">
          <legend>{messages.kindsTitle}</legend>
          {(Object.keys(messages.kinds) as NoticeKind[]).map((kind) => (
            <Toggle
              key={kind}
              label={messages.kinds[kind]}
              checked={!values.mutedKinds.includes(kind)}
              onChange={(isEnabled) => {
                const otherKinds = values.mutedKinds.filter((mutedKind) => mutedKind !== kind);
                changeSetting({ mutedKinds: isEnabled ? otherKinds : [...otherKinds, kind] });
              }}
            />
          ))}
        </fieldset>
      </fieldset>
      <div className="stack save-status">
        <ErrorBanner error={error} />
        {status === "failed" && <Button onClick={() => saveChanges({})}>{commonMessages.retry}</Button>}
        <p className="muted" role="status">
          {status === "saving" && messages.saving}
          {status === "saved" && !hasRangeError && commonMessages.saved}
        </p>
      </div>
    </>
  );
}
