import { signInWithEmailAndPassword } from "firebase/auth";
import { StrictMode, useActionState, type ReactNode } from "react";
import { createRoot } from "react-dom/client";
import { DoseButton } from "./dose-button";
import { auth } from "./firebase";
import { ProtocolEditor } from "./protocol-editor";

/** Resolves to an error message, which is empty on success. */
function signIn(_previousMessage: string, form: FormData): Promise<string> {
  return signInWithEmailAndPassword(auth, String(form.get("email")), String(form.get("password"))).then(
    () => "",
    () => "The email or the password is wrong.",
  );
}

function SignInForm(): ReactNode {
  const [errorMessage, submitForm] = useActionState(signIn, "");
  return (
    <form action={submitForm}>
      <label>
        Email <input name="email" type="email" required />
      </label>
      <label>
        Password <input name="password" type="password" required />
      </label>
      <button>Sign in</button>
      <p role="alert">{errorMessage}</p>
    </form>
  );
}

const root = createRoot(document.getElementById("root")!);
auth.onAuthStateChanged((user) =>
  root.render(
    user ? (
      <StrictMode>
        <h1>{user.displayName}</h1>
        <ProtocolEditor path="clinics/main/protocols/anaesthesia" />
        <DoseButton taskId="clinics/main/medications/meloxicam" />
      </StrictMode>
    ) : (
      <SignInForm />
    ),
  ),
);
