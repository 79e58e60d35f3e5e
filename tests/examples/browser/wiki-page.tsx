// The page that the wiki's editor is tested in. It calls the functions across origins, with no rewrites.
import { Connection } from "@dibs/client";
import { signInAnonymously, updateProfile } from "firebase/auth";
import { connectFirestoreEmulator, doc, getDoc, getFirestore, updateDoc } from "firebase/firestore";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { auth } from "../clinic/src/firebase";
import { PageEditor } from "../src/page-editor";

const searchParams = new URLSearchParams(location.search);
const db = getFirestore(auth.app);
connectFirestoreEmulator(db, "127.0.0.1", (await (await fetch("/emulators.json")).json()).firestorePort);
const { user } = await signInAnonymously(auth);
await updateProfile(user, { displayName: searchParams.get("name") });
await user.getIdToken(true);
const connection = new Connection({ auth, baseUrl: searchParams.get("baseUrl") });

window.app = {
  uid: user.uid,
  showPage: (path) =>
    createRoot(document.getElementById("root")).render(
      <StrictMode>
        <PageEditor connection={connection} db={db} path={path} />
      </StrictMode>,
    ),
  readDocument: async (path) => (await getDoc(doc(db, path))).data(),
  updateDocument: (path, fields) => updateDoc(doc(db, path), fields).catch(({ code }) => code),
};
