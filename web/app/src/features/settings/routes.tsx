import { lazy } from "react";
import { Route } from "wouter";

const SettingsPage = lazy(() => import("./SettingsPage"));

export const settingsRoutes = <Route path="/g/:groupId/settings" component={SettingsPage} />;
