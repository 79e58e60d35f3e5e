import { lazy } from "react";
import { Route } from "wouter";

const GroupPage = lazy(() => import("./GroupPage"));
const JoinGroupPage = lazy(() => import("./JoinGroupPage"));
const NewGroupPage = lazy(() => import("./NewGroupPage"));

export const UnavailableGroupPage = lazy(() => import("./UnavailableGroupPage"));

export const groupEntryRoutes = (
  <>
    <Route path="/new" component={NewGroupPage} />
    <Route path="/join" component={JoinGroupPage} />
  </>
);

export const groupRoutes = <Route path="/g/:groupId/group" component={GroupPage} />;
