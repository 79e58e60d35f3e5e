import { Connection, TapQueue } from "@dibs/client";
import { auth } from "./firebase";

export const connection = new Connection({ auth });
export const queue = new TapQueue(connection, { suffix: "Dose", retainResults: true });
