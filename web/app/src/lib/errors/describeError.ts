/** Converts any error to a localized sentence. An error's own English text is never displayed. */
import { DibsError } from "@dibs/client";
import { FirebaseError } from "firebase/app";
import type { Language } from "@/lib/i18n/language";
import { ERROR_MESSAGES, type ErrorMessages } from "./messages";

type MessageKey = keyof ErrorMessages;

/** An error whose `message` is already localized. A `Form` displays it at the input named `field`. */
export class LocalizedError extends Error {
  constructor(
    message: string,
    readonly field?: string,
  ) {
    super(message);
  }
}

/** Keyed by a `DibsError`'s status or reason, a `FirebaseError`'s code, or a `DOMException`'s name. */
const MESSAGE_KEY_BY_CODE: Partial<Record<string, MessageKey>> = {
  unreachable: "unreachable",
  timeout: "timeout",
  signed_out: "signedOut",
  forbidden: "forbidden",
  quota_exceeded: "quotaExceeded",
  recent_sign_in_required: "recentSignInRequired",
  not_due: "notDue",
  stale_check: "staleCheck",
  RESOURCE_EXHAUSTED: "quotaExceeded",
  unavailable: "unreachable",
  "deadline-exceeded": "timeout",
  "permission-denied": "forbidden",
  unauthenticated: "signedOut",
  "auth/network-request-failed": "unreachable",
  "auth/timeout": "timeout",
  "auth/too-many-requests": "rateLimited",
  "auth/requires-recent-login": "recentSignInRequired",
  "auth/user-disabled": "accountDisabled",
  "auth/user-token-expired": "signedOut",
  "installations/app-offline": "unreachable",
  QuotaExceededError: "storageFull",
};

/** Matched against the `field: cause` message of an `invalid` error. A capture group is the limit. */
const INVALID_ARGUMENT_PATTERNS: [RegExp, MessageKey][] = [
  [/^requestId: .*already used/, "alreadySaved"],
  [/must not be blank/, "blank"],
  [/is required/, "required"],
  [/at most ([\d,]+) characters/, "tooLong"],
  [/at most [\d,]+ bytes/, "textTooLarge"],
  [/control characters|not valid Unicode/, "invalidCharacters"],
  [/in the years/, "invalidYear"],
  [/greater than or equal to ([\d.]+)/, "numberTooSmall"],
  [/less than or equal to ([\d.]+)/, "numberTooLarge"],
  [/must not be before|must be after/, "endBeforeStart"],
  [/^tappedAt: .*(?:future|ahead)/, "timeInFuture"],
  [/not a member|must all be members/, "notMember"],
  [/already used by another member/, "nameTaken"],
  [/last member/, "lastMember"],
  [/only owner/, "onlyOwner"],
  [/group that is full/, "groupFull"],
  [/open invites/, "tooManyInvites"],
  [/already has ([\d,]+) tasks/, "tooManyTasks"],
  [/already has ([\d,]+) documents/, "tooManyDocuments"],
  [/already belongs to ([\d,]+) groups/, "tooManyGroups"],
];

export function getErrorReason(error: unknown): DibsError["reason"] | undefined {
  return error instanceof DibsError ? error.reason : undefined;
}

/** Returns the argument that `error` names, such as `schedule.endDate`. */
export function getErrorField(error: unknown): string | undefined {
  if (error instanceof LocalizedError) return error.field;
  if (error instanceof DibsError && error.reason === "invalid") return /^([\w.]+): /.exec(error.message)?.[1];
}

export function describeError(language: Language, error: unknown): string {
  if (error instanceof LocalizedError) return error.message;
  const [key, limit = ""] = classifyError(error);
  const message = ERROR_MESSAGES[language][key];
  return typeof message === "string" ? message : message(limit);
}

function classifyError(error: unknown): [key: MessageKey, limit?: string] {
  if (error instanceof DibsError && error.reason === "invalid") {
    for (const [pattern, key] of INVALID_ARGUMENT_PATTERNS) {
      const match = pattern.exec(error.message);
      if (match) return [key, match[1]];
    }
    return ["invalid"];
  }
  return [listErrorCodes(error).flatMap((code) => MESSAGE_KEY_BY_CODE[code] ?? [])[0] ?? "failed"];
}

function listErrorCodes(error: unknown): string[] {
  if (error instanceof DibsError) return [error.reason, error.status ?? ""];
  if (error instanceof FirebaseError) return [error.code];
  // `fetch` and dynamic `import` report a network failure as a TypeError, with browser-specific text.
  if (
    error instanceof TypeError &&
    /fetch|load failed|importing a module|imported module/i.test(error.message)
  )
    return ["unreachable"];
  return error instanceof Error ? [error.name] : [];
}
