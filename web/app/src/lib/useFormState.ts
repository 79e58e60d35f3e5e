import { useState } from "react";

export interface FormState<Values> {
  values: Values;
  /** Only the fields that the user changed. Submitting these preserves concurrent changes to other fields. */
  edits: Partial<Values>;
  edit: (changes: Partial<Values>) => void;
  bindField: <Name extends keyof Values & string>(
    name: Name,
  ) => { name: Name; value: Values[Name]; onChange: (value: Values[Name]) => void };
}

const isEqual = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

export function useFormState<Values extends object>(stored: Values): FormState<Values> {
  const [edits, setEdits] = useState<Partial<Values>>({});
  const [previousStored, setPreviousStored] = useState(stored);
  // An edit is dropped when the stored value changes to match it, so that the field follows later updates.
  // An edit back to the old value is kept: it may correct a save whose response was lost.
  if (!isEqual(stored, previousStored)) {
    const isSaved = (name: keyof Values) =>
      isEqual(edits[name], stored[name]) && !isEqual(stored[name], previousStored[name]);
    const unsavedEdits = Object.entries(edits).filter(([name]) => !isSaved(name as keyof Values));
    setPreviousStored(stored);
    setEdits(Object.fromEntries(unsavedEdits) as Partial<Values>);
  }
  const values = { ...stored, ...edits };
  return {
    values,
    edits,
    edit: (changes) => setEdits((previousEdits) => ({ ...previousEdits, ...changes })),
    bindField: (name) => ({
      name,
      value: values[name],
      onChange: (value) => setEdits((previousEdits) => ({ ...previousEdits, [name]: value })),
    }),
  };
}
