import { useCommonMessages } from "@/lib/i18n/commonMessages";
import { setLanguage, useLanguage } from "@/lib/i18n/language";
import { RadioGroup } from "./OptionGroup";

export function LanguageSwitch() {
  return (
    <RadioGroup
      label={useCommonMessages().language}
      options={[
        ["ko", "한국어"],
        ["en", "English"],
      ]}
      value={useLanguage()}
      onChange={setLanguage}
    />
  );
}
