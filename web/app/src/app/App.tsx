import { Suspense, useSyncExternalStore } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { Redirect, Route, Switch } from "wouter";
import { DemoPersonas } from "#edition";
import { GroupProvider, HomeRedirect } from "@/entities/group/GroupProvider";
import { accountRoutes } from "@/features/account/routes";
import { documentListRoutes } from "@/features/document-list/routes";
import { documentRoutes } from "@/features/documents/routes";
import { groupEntryRoutes, groupRoutes, UnavailableGroupPage } from "@/features/groups/routes";
import { historyRoutes } from "@/features/history/routes";
import { inboxRoutes } from "@/features/inbox/routes";
import { revisionRoutes } from "@/features/revisions/routes";
import { settingsRoutes } from "@/features/settings/routes";
import { SignInPage } from "@/features/sign-in/SignInPage";
import { taskFormRoutes } from "@/features/task-form/routes";
import { todayRoutes } from "@/features/today/routes";
import { trashRoutes } from "@/features/trash/routes";
import { connection } from "@/services/backend/clients";
import { Loading } from "@/ui/Page";
import { AccountProvider } from "./AccountProvider";
import { AppShell } from "./AppShell";
import { ErrorScreen } from "./ErrorScreen";

export function App() {
  const uid = useSyncExternalStore(connection.subscribe, () => connection.state);
  return (
    <ErrorBoundary FallbackComponent={ErrorScreen}>
      <Suspense fallback={<Loading />}>
        {uid ? (
          <AuthenticatedRoutes key={uid} uid={uid} />
        ) : (
          <SignInPage>
            <DemoPersonas />
          </SignInPage>
        )}
      </Suspense>
    </ErrorBoundary>
  );
}

function AuthenticatedRoutes({ uid }: { uid: string }) {
  return (
    <AccountProvider uid={uid}>
      <Switch>
        {groupEntryRoutes}
        {accountRoutes}
        <Route path="/g/:groupId/*">
          {({ groupId }) => (
            <GroupProvider key={groupId} groupId={groupId} UnavailablePage={UnavailableGroupPage}>
              <AppShell>
                <GroupRoutes />
              </AppShell>
            </GroupProvider>
          )}
        </Route>
        <Route component={HomeRedirect} />
      </Switch>
    </AccountProvider>
  );
}

function GroupRoutes() {
  return (
    <Switch>
      {todayRoutes}
      {documentListRoutes}
      {trashRoutes}
      {revisionRoutes}
      {documentRoutes}
      {taskFormRoutes}
      {historyRoutes}
      {inboxRoutes}
      {groupRoutes}
      {settingsRoutes}
      <Redirect to="/" replace />
    </Switch>
  );
}
