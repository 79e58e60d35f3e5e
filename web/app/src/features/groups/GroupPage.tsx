import { useGroup } from "@/entities/group/context";
import { DownloadGroupButton } from "@/entities/group/DownloadGroupButton";
import { Page, Section } from "@/ui/Page";
import { DepartureSection } from "./DepartureSection";
import { GroupSettings } from "./GroupSettings";
import { InviteSection } from "./InviteSection";
import { MemberList } from "./MemberList";
import { useMessages } from "./messages";

export default function GroupPage() {
  const messages = useMessages();
  const { group } = useGroup();
  return (
    <Page title={group.name}>
      <MemberList />
      <InviteSection />
      <GroupSettings />
      <Section title={messages.downloadTitle}>
        <p className="muted">{messages.downloadContents}</p>
        <div className="row">
          <DownloadGroupButton group={group} />
        </div>
      </Section>
      <DepartureSection />
    </Page>
  );
}
