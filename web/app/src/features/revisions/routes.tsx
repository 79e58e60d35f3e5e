import { lazy } from "react";
import { Route } from "wouter";

const RevisionsPage = lazy(() => import("./RevisionsPage"));

export const revisionRoutes = (
  <Route path="/g/:groupId/documents/:id/versions">{({ id }) => <RevisionsPage key={id} docId={id} />}</Route>
);
