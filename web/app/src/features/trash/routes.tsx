import { lazy } from "react";
import { Route } from "wouter";

const TrashPage = lazy(() => import("./TrashPage"));

export const trashRoutes = <Route path="/g/:groupId/documents/trash" component={TrashPage} />;
