import { getDateFormat } from "@/lib/i18n/format";
import type { Language } from "@/lib/i18n/language";
import { ERROR_MESSAGES } from "./messages";

/** Localizes a failed HTML constraint. The browser's own text follows its language, not the app's. */
export function describeValidity(language: Language, input: HTMLInputElement): string {
  const messages = ERROR_MESSAGES[language];
  const { validity, type, min, max } = input;
  const formatLimit = (limit: string) => {
    const [date = "", time = ""] = limit.split("T");
    return type === "time" ? limit : `${getDateFormat(language).fullDate(Date.parse(date))} ${time}`.trim();
  };
  if (validity.customError) return input.validationMessage;
  if (validity.valueMissing) return messages.required;
  if (validity.badInput) return messages.incomplete;
  if (validity.typeMismatch && type === "email") return messages.invalidEmail;
  if (validity.tooShort) return messages.tooShort(String(input.minLength));
  if (validity.tooLong) return messages.tooLong(String(input.maxLength));
  if (validity.rangeUnderflow)
    return type === "number" ? messages.numberTooSmall(min) : messages.dateTooEarly(formatLimit(min));
  if (validity.rangeOverflow)
    return type === "number" ? messages.numberTooLarge(max) : messages.dateTooLate(formatLimit(max));
  return validity.stepMismatch && type === "number" ? messages.invalidStep : messages.invalid;
}
