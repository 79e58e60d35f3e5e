import { lazy } from "react";
import { Route } from "wouter";

const InboxPage = lazy(() => import("./InboxPage"));
const OpenEntryPage = lazy(() => import("./OpenEntryPage"));

export const inboxRoutes = (
  <>
    <Route path="/g/:groupId/inbox" component={InboxPage} />
    <Route path="/g/:groupId/inbox/:entryId" component={OpenEntryPage} />
  </>
);
