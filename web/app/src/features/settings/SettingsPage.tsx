import { Link } from "wouter";
import { SignOutButton } from "@/entities/account/SignOutButton";
import { ACCOUNT_PATH } from "@/lib/routePaths";
import { useAccount } from "@/services/backend/account";
import { LanguageSwitch } from "@/ui/LanguageSwitch";
import { Page, Section } from "@/ui/Page";
import { DevicePushSection } from "./DevicePushSection";
import { useMessages } from "./messages";
import { NotificationPreferences } from "./NotificationPreferences";

export default function SettingsPage() {
  const messages = useMessages();
  const { email } = useAccount();
  return (
    <Page title={messages.settings}>
      <Section title={messages.account}>
        <div className="row justify-between">
          <span>{email}</span>
          <SignOutButton />
        </div>
        <div className="row">
          <Link className="button" to={ACCOUNT_PATH}>
            {messages.manageAccount}
          </Link>
        </div>
        <LanguageSwitch />
      </Section>
      <DevicePushSection />
      <NotificationPreferences />
    </Page>
  );
}
